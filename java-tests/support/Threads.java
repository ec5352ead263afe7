import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** Starts threads and waits for states, so that programs need not sleep and hope. */
final class Threads {
    interface Task {
        void run(int index) throws Throwable;
    }

    private Threads() {}

    /** A runnable that ends the process with status 70 if the action throws. */
    static Runnable fatal(Show.Action action) {
        return () -> {
            Throwable thrown = Show.caught(action);
            if (thrown != null) {
                thrown.printStackTrace();
                Runtime.getRuntime().halt(70);
            }
        };
    }

    static Thread start(String name, Show.Action action) {
        Thread thread = new Thread(fatal(action), name);
        thread.start();
        return thread;
    }

    /** Runs the task on several threads that start together, and waits for them. */
    static void race(int count, Task task) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = start("racer", () -> {
                ready.countDown();
                ready.await();
                task.run(index);
            });
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    static void untilState(Thread thread, Thread.State state) throws InterruptedException {
        until(() -> thread.getState() == state);
    }

    /** Collects until the condition holds, and says whether it came to hold. */
    static boolean collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int attempt = 0; attempt < 100 && !condition.getAsBoolean(); attempt++) {
            System.gc();
            Thread.sleep(attempt);
        }
        return condition.getAsBoolean();
    }
}
