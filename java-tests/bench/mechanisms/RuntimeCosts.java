import java.util.concurrent.locks.ReentrantLock;

/** One row for each of the runtime's services: throwing, locking, switching, strings, threads and class loading. */
public class RuntimeCosts {
    record Point(int x, String name) {}

    /** Small, so that defining it is mostly the VM's fixed cost for a class. */
    public static class Tiny {}

    static final RuntimeException REUSED = new RuntimeException();

    static int raise(int depth, boolean fresh) {
        if (depth == 0) {
            throw fresh ? new RuntimeException() : REUSED;
        }
        return raise(depth - 1, fresh) + 1;
    }

    static int catching(int depth, boolean fresh) {
        try {
            return raise(depth, fresh);
        } catch (RuntimeException e) {
            return 1;
        }
    }

    static int quotient(int divisor) {
        try {
            return 1 / divisor;
        } catch (ArithmeticException e) {
            return 1;
        }
    }

    static synchronized int locked(int x) {
        return x + 1;
    }

    static long contend(int n) throws InterruptedException {
        int[] count = new int[1];
        Threads.race(2, index -> { for (int i = 0; i < n; i++) synchronized (count) { count[0]++; } });
        return count[0];
    }

    /** Defines and initialises, and so verifies, a class in a fresh loader. */
    static Rows.Body defining(String name) {
        byte[] bytes = BytesLoader.bytesOf(name);
        return n -> {
            for (int i = 0; i < n; i++) {
                BytesLoader loader = new BytesLoader(null);
                loader.define(name, bytes);
                Class.forName(name, true, loader);
            }
            return n;
        };
    }

    public static void main(String[] args) throws Throwable {
        Object lock = new Object();
        ReentrantLock reentrant = new ReentrantLock();
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        Object[] mixed = {1, "text", 2.0, lock};
        String text = "the quick brown fox jumps over the lazy dog";
        String equal = new String(text.toCharArray());
        Point point = new Point(1, text);

        Rows rows = new Rows();
        rows.add("throw-new", 150_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += catching(0, true);
            return x;
        });
        rows.add("throw-through-10-frames", 150_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += catching(10, false);
            return x;
        });
        rows.add("throw-implicit", 30_000, n -> { int x = 0; for (int i = 0; i < n; i++) x += quotient(0); return x; });
        rows.add("stack-trace", 60_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += new Throwable().getStackTrace().length;
            return x;
        });
        rows.add("monitor-block", 8_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) synchronized (lock) { x++; } return x;
        });
        rows.add("monitor-method", 6_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x = locked(x); return x; });
        rows.add("monitor-contended", 600_000, RuntimeCosts::contend);
        rows.add("reentrant-lock", 600_000, n -> {
            for (int i = 0; i < n; i++) { reentrant.lock(); reentrant.unlock(); } return n;
        });
        rows.add("thread-local", 800_000, n -> { int x = 0; for (int i = 0; i < n; i++) x += local.get(); return x; });
        rows.add("thread-start", 1000, n -> {
            for (int i = 0; i < n; i++) Threads.start("empty", () -> {}).join();
            return n;
        });
        rows.add("virtual-thread-yield", 30_000, n -> {
            Thread.startVirtualThread(() -> { for (int i = 0; i < n; i++) Thread.yield(); }).join();
            return n;
        });
        rows.add("switch-table", 10_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += switch (i & 3) { case 0 -> 5; case 1 -> 7; case 2 -> 9; default -> 1; };
            return x;
        });
        rows.add("switch-lookup", 10_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += switch (i & 1023) {
                case 1 -> 5;
                case 90 -> 7;
                case 900 -> 9;
                default -> 1;
            };
            return x;
        });
        rows.add("switch-pattern", 800_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += switch (mixed[i & 3]) {
                case Integer v -> 1;
                case String s -> 2;
                default -> 3;
            };
            return x;
        });
        rows.add("record-methods", 60_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += point.equals(new Point(i & 1, text)) ? point.hashCode() : 1;
            return x;
        });
        rows.add("string-concatenation", 100_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += ("item " + i + text).length();
            return x;
        });
        rows.add("string-char-at", 2_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += text.charAt(i & 31);
            return x;
        });
        rows.add("string-equals", 200_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += text.equals(equal) ? 1 : 0;
            return x;
        });
        rows.add("string-intern", 1_500_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += equal.intern().length();
            return x;
        });
        rows.add("math", 2_000_000, n -> {
            double x = 0;
            for (int i = 0; i < n; i++) x += Math.sqrt(i) + Math.sin(i) + Math.log(i + 1);
            return (long) x;
        });
        rows.add("class-for-name", 400_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += Class.forName("java.util.List").isInterface() ? 1 : 0;
            return x;
        });
        rows.add("class-load", 4000, defining("RuntimeCosts$Tiny"));
        rows.add("class-verify", 800, defining("RuntimeCosts"));
        rows.run(args);
    }
}
