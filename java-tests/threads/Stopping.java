import java.util.concurrent.locks.LockSupport;

/** Thread.stop, suspend and resume work on JDK 17, and are refused or gone on later ones. */
public class Stopping {
    static final Object LOCK = new Object();
    static volatile long turns;
    static volatile boolean done;

    static Throwable call(Thread thread, String method) {
        return Show.caught(() -> Thread.class.getMethod(method).invoke(thread));
    }

    static long recurse(int depth) {
        return depth == 0 || done ? 1 : recurse(depth - 1) + recurse(depth - 1);
    }

    static void stop(String label, Thread.State state, Show.Action step) throws InterruptedException {
        turns = 0;
        done = false;
        Throwable[] thrown = new Throwable[1];
        Thread thread = Threads.start(label, () -> thrown[0] = Show.caught(() -> {
            synchronized (LOCK) {
                while (!done) {
                    turns++;
                    step.run();
                }
            }
        }));
        Threads.until(() -> turns > 0 && thread.getState() == state);
        if (call(thread, "stop") != null) {
            done = true;
            thread.interrupt();
        }
        thread.join();
        synchronized (LOCK) {
            Show.line(label, !done, done ? null : thrown[0]);
        }
    }

    public static void main(String[] args) throws Exception {
        stop("loop", Thread.State.RUNNABLE, () -> {});
        stop("recursion", Thread.State.RUNNABLE, () -> recurse(100));
        stop("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        stop("wait", Thread.State.WAITING, LOCK::wait);
        stop("park", Thread.State.WAITING, LockSupport::park);

        done = false;
        Thread counter = Threads.start("counter", () -> {
            while (!done) {
                turns++;
            }
        });
        if (call(counter, "suspend") == null) {
            long before = turns;
            System.gc();
            Thread.sleep(20);
            Show.line("suspended", turns == before, call(counter, "resume"));
            Threads.until(() -> turns > before);
        }
        done = true;
    }
}
