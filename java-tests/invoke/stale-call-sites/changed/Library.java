/** What `StaleCallSites` runs against. */
class Library {
    sealed interface Sealed {
        void run();
    }

    sealed interface SealedMarker {}

    record Only() implements Sealed, SealedMarker {
        @Override
        public void run() {}
    }

    abstract static class Becomes {
        abstract void run();
    }

    abstract static class Made {}

    static void becomesStatic() {}

    void losesStatic() {}

    private static void becomesPrivate() {}
}
