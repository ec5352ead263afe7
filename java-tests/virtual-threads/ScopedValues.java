// jdk: 25
// trace: no

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicInteger;

/** Scoped values follow their thread from carrier to carrier, and a shared arena closes under its readers. */
public class ScopedValues {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void bindForever() {
        ScopedValue.where(DEPTH, DEPTH.get() + 1).run(ScopedValues::bindForever);
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger kept = new AtomicInteger();
        Thread[] threads = new Thread[50];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = Thread.startVirtualThread(() -> ScopedValue.where(DEPTH, index).run(() -> {
                for (int round = 0; round < 10; round++) {
                    Thread.yield();
                    kept.addAndGet(DEPTH.get() == index ? 1 : 0);
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Show.line("kept", kept, DEPTH.isBound());

        for (int size = 256; size < 266; size++) {
            Thread deep = new Thread(null, () -> ScopedValue.where(DEPTH, 0).run(() -> {
                Show.caught(ScopedValues::bindForever);
                Show.line("after an overflow", DEPTH.get());
            }), "deep", size * 1031L);
            deep.start();
            deep.join();
        }

        for (int round = 0; round < 5; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(64 << 20);
            AtomicInteger reads = new AtomicInteger();
            Thread reader = Threads.start("reader", () -> Show.thrownClass("closed", () -> {
                while (true) {
                    reads.addAndGet(1 + segment.get(ValueLayout.JAVA_INT, 4096));
                }
            }));
            Threads.until(() -> reads.get() > 1000);
            arena.close();
            reader.join();
        }
    }
}
