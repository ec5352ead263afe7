// options: -Xmx16m
// status: 1
// compare: stderr

/** An uncaught OutOfMemoryError is reported like any other error. */
public class UncaughtExhaustion {
    public static void main(String[] args) {
        Show.line("length", new long[50_000_000].length);
    }
}
