// trace: no

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** No update is lost under monitors, locks or atomics. */
public class Counters {
    static int underBlock;
    static int underMethod;
    static int underLock;
    volatile int updated;

    static synchronized void increment() {
        underMethod++;
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        AtomicInteger ints = new AtomicInteger();
        AtomicLongArray longs = new AtomicLongArray(2);
        AtomicReference<Integer> boxes = new AtomicReference<>(0);
        LongAdder adder = new LongAdder();
        Counters shared = new Counters();
        var updater = AtomicIntegerFieldUpdater.newUpdater(Counters.class, "updated");
        VarHandle byteElement = MethodHandles.arrayElementVarHandle(byte[].class);
        byte[] neighbours = new byte[8];
        Set<Integer> hashes = ConcurrentHashMap.newKeySet();
        Threads.race(4, index -> {
            for (int i = 0; i < 5000; i++) {
                synchronized (monitor) {
                    underBlock++;
                    if (i % 1000 == 0) {
                        Thread.yield();
                    }
                }
                if (i % 500 == 499) {
                    hashes.add(monitor.hashCode());
                }
                increment();
                lock.lock();
                underLock++;
                lock.unlock();
                ints.incrementAndGet();
                longs.addAndGet(i & 1, 1L << 32);
                boxes.updateAndGet(n -> n + 1);
                adder.increment();
                updater.getAndAdd(shared, 2);
                byteElement.getAndAdd(neighbours, 0, (byte) 1);
                neighbours[4 + index]++;
            }
        });
        Show.line("totals", underBlock, underMethod, underLock, ints, longs, boxes, adder, shared.updated, neighbours,
                hashes.size());
    }
}
