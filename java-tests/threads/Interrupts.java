import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Interrupts before and during each kind of blocking, and park permits. */
public class Interrupts {
    static void interruptWhile(String label, Thread.State state, Show.Action blocking) throws InterruptedException {
        Thread.currentThread().interrupt();
        Show.line(label + " before", Show.caught(blocking), Thread.interrupted());
        Thread thread = Threads.start(label, () -> Show.line(label + " during", Show.caught(blocking),
                Thread.interrupted()));
        Threads.untilState(thread, state);
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Object lock = new Object();
        interruptWhile("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptWhile("wait", Thread.State.WAITING, () -> {
            synchronized (lock) {
                lock.wait();
            }
        });
        interruptWhile("join", Thread.State.WAITING, () -> main.join());
        interruptWhile("take", Thread.State.WAITING, () -> new LinkedBlockingQueue<>().take());
        interruptWhile("park", Thread.State.TIMED_WAITING, () -> {
            do {
                LockSupport.parkNanos(Long.MAX_VALUE);
            } while (!Thread.currentThread().isInterrupted());
        });
        Show.thrown("negative sleep", () -> Thread.sleep(-1));

        Thread blocked;
        synchronized (lock) {
            blocked = Threads.start("blocked", () -> {
                synchronized (lock) {
                    Show.line("entering a monitor ignores interrupts", Thread.currentThread().isInterrupted());
                }
            });
            Threads.untilState(blocked, Thread.State.BLOCKED);
            blocked.interrupt();
        }
        blocked.join();
        LockSupport.unpark(blocked);

        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(1);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        AtomicBoolean released = new AtomicBoolean();
        Thread parked = Threads.start("parked", () -> {
            while (!released.get()) {
                LockSupport.park("the blocker");
            }
        });
        Threads.until(() -> "the blocker".equals(LockSupport.getBlocker(parked)));
        released.set(true);
        LockSupport.unpark(parked);
        parked.join();
        Show.line("unparked", parked.getState());
    }
}
