// options: -Xmx64m -Djdk.trackAllThreads=false
// jdk: 21
// trace: no
// stress: 100000
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** The frames of parked threads count as used heap, keep other parked threads alive, and are freed with their threads. */
public class ParkedMemory {
    static final Semaphore parking = new Semaphore(0);

    static void parkAt(int depth) {
        if (depth > 0) {
            parkAt(depth - 1);
        } else {
            parking.release();
            LockSupport.park();
        }
    }

    static long used() throws InterruptedException {
        Thread.sleep(50);
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static Thread startDeep() throws InterruptedException {
        Thread thread = Thread.startVirtualThread(() -> parkAt(1000));
        parking.acquire();
        return thread;
    }

    /** Each thread's frame alone refers to the one before it. */
    static void chain(int length) throws InterruptedException {
        var done = new CountDownLatch(length);
        Thread[] last = new Thread[1];
        for (int i = 0; i < length; i++) {
            Thread[] handover = {last[0]};
            last[0] = Thread.startVirtualThread(() -> {
                Thread previous = handover[0];
                handover[0] = null;
                parkAt(0);
                LockSupport.unpark(previous);
                done.countDown();
            });
            parking.acquire();
        }
        used();
        LockSupport.unpark(last[0]);
        done.await();
        System.out.println("the chain has ended");
    }

    public static void main(String[] args) throws Exception {
        long before = used();
        Thread[] kept = new Thread[300];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = startDeep();
        }
        System.out.println("frames count: " + (used() - before > kept.length * 1000 * 8));
        for (Thread thread : kept) {
            LockSupport.unpark(thread);
            thread.join();
        }
        for (int i = 0; i < 5000; i++) {
            startDeep();
        }
        System.out.println("abandoned frames are freed");
        chain(20_000);
    }
}
