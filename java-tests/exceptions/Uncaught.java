// compare: stderr
// status: 1

/** An uncaught exception is printed with its causes, and the VM still waits for other threads. */
public class Uncaught {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Threads.start("survivor", () -> {
            main.join();
            Show.line("after main", main.getState());
        });
        try {
            args[0] = "none";
        } catch (RuntimeException e) {
            throw new IllegalStateException("wrapped \u00e9", e);
        } finally {
            Show.line("finally");
        }
    }
}
