// options: -Xmx64m
// stress: 4999

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that have ended give their memory back. */
public class ManyThreads {
    public static void main(String[] args) throws Exception {
        AtomicInteger ran = new AtomicInteger();
        ThreadLocal<byte[]> buffer = ThreadLocal.withInitial(() -> new byte[200_000]);
        for (int batch = 0; batch < 10; batch++) {
            Threads.race(50, index -> ran.addAndGet(1 + buffer.get()[index]));
        }
        Thread ended = Threads.start("ended", () -> {});
        ended.join();
        WeakReference<Thread> reference = new WeakReference<>(ended);
        ended = null;
        Show.line("threads", ran, Threads.collectUntil(() -> reference.get() == null));
    }
}
