/** What `StaleCallSites` is compiled against. */
class Library {
    interface Sealed {
        void run();
    }

    interface SealedMarker {}

    interface Becomes {
        void run();
    }

    static class Made {}

    void becomesStatic() {}

    static void losesStatic() {}

    static void becomesPrivate() {}

    static void goes() {}
}
