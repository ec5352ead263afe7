// jdk: 25
// options: -Djdk.virtualThreadScheduler.parallelism=2
// stress: 19997
// trace: no

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Many virtual and platform threads enter, wait on and notify the same monitors, with timeouts and interrupts. */
public class MonitorCrowds {
    static final Object LOCK = new Object();
    static int counter;
    static int items;

    static synchronized long increment(long a, double b, Object c) {
        int seen = counter;
        Thread.yield();
        counter = seen + 1;
        return a + (long) b + c.hashCode();
    }

    static void crowd(int virtual, int platform, Threads.Task task) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < virtual + platform; i++) {
            int index = i;
            Thread.Builder builder = i < platform ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(builder.start(Threads.fatal(() -> task.run(index))));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void waitHere(long timeout) throws InterruptedException {
        synchronized (LOCK) {
            synchronized (LOCK) {
                LOCK.wait(timeout);
            }
        }
    }

    static boolean shows(StackTraceElement[] trace, String method) {
        return Arrays.stream(trace).anyMatch(frame -> frame.getMethodName().equals(method));
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger sum = new AtomicInteger();
        crowd(5000, 4, index -> sum.addAndGet((int) increment(1, 2, index)));
        Show.line("entering", counter, sum);

        crowd(200, 4, index -> {
            for (int round = 0; round < 20; round++) {
                synchronized (LOCK) {
                    while (index % 2 == 0 ? items == 3 : items == 0) {
                        LOCK.wait(index % 3);
                    }
                    items += index % 2 == 0 ? 1 : -1;
                    LOCK.notifyAll();
                }
            }
        });
        Show.line("bounded buffer", items);

        for (long timeout : new long[] {0, 1_000_000}) {
            Thread waiter = Thread.startVirtualThread(() -> {
                Throwable thrown = Show.caught(() -> waitHere(timeout));
                Show.line("interrupted", thrown, shows(thrown.getStackTrace(), "waitHere"), Thread.interrupted(),
                        Thread.holdsLock(LOCK));
            });
            Threads.untilState(waiter, timeout == 0 ? Thread.State.WAITING : Thread.State.TIMED_WAITING);
            Show.line("waiting", shows(waiter.getStackTrace(), "waitHere"));
            synchronized (LOCK) {
                waiter.interrupt();
                Threads.untilState(waiter, Thread.State.BLOCKED);
                System.gc();
            }
            waiter.join();
        }

        Thread blocked;
        synchronized (MonitorCrowds.class) {
            blocked = Thread.startVirtualThread(() -> Show.line("arguments", increment(1L << 40, 2.5, "text")));
            Threads.untilState(blocked, Thread.State.BLOCKED);
            System.gc();
            Show.line("blocked", blocked.getStackTrace()[0].getMethodName());
        }
        blocked.join();
    }
}
