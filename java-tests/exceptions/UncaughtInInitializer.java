// compare: stderr
// status: 1

/** The main class fails to initialise. */
public class UncaughtInInitializer {
    static int broken = Integer.parseInt("broken");

    public static void main(String[] args) {
        Show.line("not reached");
    }
}
