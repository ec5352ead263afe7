// jdk: 25
// options: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1

import java.util.concurrent.CountDownLatch;

/** Since JDK 24 a monitor does not pin a virtual thread, so this finishes on a single carrier. */
public class MonitorsUnmount {
    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        CountDownLatch release = new CountDownLatch(1);
        Thread holder = Thread.startVirtualThread(Threads.fatal(() -> {
            synchronized (monitor) {
                release.await();
                monitor.wait();
                Show.line("holder", Thread.holdsLock(monitor));
            }
        }));
        Threads.untilState(holder, Thread.State.WAITING);
        Thread contender = Thread.startVirtualThread(Threads.fatal(() -> {
            synchronized (monitor) {
                monitor.wait(2);
                Show.line("contender", Thread.holdsLock(monitor));
                monitor.notify();
            }
        }));
        Threads.untilState(contender, Thread.State.BLOCKED);
        Thread.startVirtualThread(() -> {
            Show.line("the carrier is free", Thread.holdsLock(monitor));
            release.countDown();
        });
        holder.join();
        contender.join();
    }
}
