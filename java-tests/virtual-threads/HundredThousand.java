// jdk: 21
// options: -Xmx512m
// stress: 199999
// trace: no

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** 100,000 virtual threads are parked at once. */
public class HundredThousand {
    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[100_000];
        CountDownLatch arrived = new CountDownLatch(threads.length);
        AtomicBoolean released = new AtomicBoolean();
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = Thread.startVirtualThread(() -> {
                int[] held = {index};
                arrived.countDown();
                while (!released.get()) {
                    LockSupport.park();
                }
                sum.addAndGet(held[0]);
            });
        }
        arrived.await();
        System.gc();
        released.set(true);
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Show.line("sum", sum);
    }
}
