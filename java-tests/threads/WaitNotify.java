import java.util.ArrayList;
import java.util.List;

/** wait and notify hand work over, and restore a monitor's depth. */
public class WaitNotify {
    static final Object LOCK = new Object();
    static int turn;
    static int woken;

    public static void main(String[] args) throws Exception {
        StringBuilder order = new StringBuilder();
        Threads.race(3, index -> {
            for (int i = 0; i < 100; i++) {
                synchronized (LOCK) {
                    synchronized (LOCK) {
                        while (turn % 3 != index) {
                            LOCK.wait();
                        }
                    }
                    order.append(index);
                    turn++;
                    LOCK.notifyAll();
                }
            }
        });
        Show.line("round robin", order.toString().equals("012".repeat(100)));

        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            waiters.add(Threads.start("waiter", () -> {
                synchronized (LOCK) {
                    LOCK.wait();
                    woken++;
                }
            }));
            Threads.untilState(waiters.get(i), Thread.State.WAITING);
        }
        System.gc();
        for (Thread waiter : waiters) {
            synchronized (LOCK) {
                LOCK.notify();
            }
            waiter.join();
            Show.line("notify wakes the longest waiter", woken);
        }
        synchronized (LOCK) {
            long start = System.nanoTime();
            LOCK.wait(20);
            Show.line("timed", System.nanoTime() - start >= 19_000_000, Thread.holdsLock(LOCK));
            Show.thrown("negative", () -> LOCK.wait(-1));
        }
        Show.thrown("not the owner", () -> LOCK.wait());
        Show.thrown("not the owner", () -> LOCK.notifyAll());
        Show.thrown("holdsLock", () -> Thread.holdsLock(null));
    }
}
