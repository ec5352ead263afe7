import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The same independent work on one thread, and on each of two. */
public class Scaling {
    static long compute(int size) {
        long value = 1;
        for (int i = 0; i < size; i++) {
            value = Long.rotateLeft(value, 5) * 31 + i;
        }
        return value;
    }

    static long allocate(int size) {
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < size; i++) {
            map.put(i & 1023, "value " + i);
        }
        return map.hashCode();
    }

    static Rows.Body on(int threads, Rows.Body work) {
        return size -> {
            AtomicLong sum = new AtomicLong();
            Threads.race(threads, index -> sum.addAndGet(work.run(size)));
            return sum.get();
        };
    }

    public static void main(String[] args) throws Throwable {
        Rows rows = new Rows();
        for (int threads = 1; threads <= 2; threads++) {
            rows.add("computing-" + threads, 15_000_000, on(threads, Scaling::compute));
            rows.add("allocating-" + threads, 1_500_000, on(threads, Scaling::allocate));
        }
        rows.run(args);
    }
}
