// jdk: 25
// trace: no
// stress: 100000
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads leave the queue of one monitor from its middle and its end, and the rest are still notified. */
public class InterruptedCrowd {
    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        Thread[] threads = new Thread[60_000];
        var waiting = new CountDownLatch(threads.length);
        var interrupted = new AtomicInteger();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                synchronized (monitor) {
                    try {
                        waiting.countDown();
                        monitor.wait();
                    } catch (InterruptedException expected) {
                        interrupted.incrementAndGet();
                    }
                }
            });
        }
        waiting.await();
        for (int i = threads.length - 1; i >= 0; i -= 2) {
            threads[i].interrupt();
        }
        for (int i = 1; i < threads.length; i += 2) {
            threads[i].join();
        }
        synchronized (monitor) {
            monitor.notifyAll();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(interrupted);
    }
}
