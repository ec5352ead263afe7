// trace: no

/** Threads run the same methods while they are quickened, re-lowered and collected under. */
public class SharedHotCode {
    interface Step {
        long apply(long value);
    }

    record Add(long amount) implements Step { @Override public long apply(long value) { return value + amount; } }
    record Shift(int by) implements Step { @Override public long apply(long value) { return value ^ value << by; } }
    record Both(Step first, Step second) implements Step {
        @Override
        public long apply(long value) {
            return second.apply(first.apply(value));
        }
    }

    static volatile boolean stop;

    public static void main(String[] args) throws Exception {
        Thread spinner = Threads.start("never allocates", () -> {
            while (!stop) {
                continue;
            }
        });
        long[] results = new long[4];
        Threads.race(4, index -> {
            long value = index;
            for (int i = 0; i < 10_000; i++) {
                Step step = index % 2 == 0 ? new Add(i) : new Shift(i % 13 + 1);
                value = (i > 5000 ? new Both(step, new Add(index)) : step).apply(value);
                if (i == 2000 * (index + 1)) {
                    System.gc();
                }
            }
            results[index] = value;
        });
        stop = true;
        spinner.join();
        Show.line("results", results);
    }
}
