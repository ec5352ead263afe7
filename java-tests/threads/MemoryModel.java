// trace: no

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Volatile ordering, final fields, and values that must never be seen torn. */
public class MemoryModel {
    static final int ROUNDS = 20_000;
    static volatile boolean done;
    static volatile long pattern;
    static Frozen racy = new Frozen(0);

    static final class Frozen {
        final int value;
        final int[] copy;

        Frozen(int value) {
            this.value = value;
            copy = new int[] {value};
        }
    }

    static final class Flags {
        volatile int left;
        volatile int right;
        int leftSaw;
        int rightSaw;
    }

    public static void main(String[] args) throws Exception {
        Flags[] rounds = new Flags[ROUNDS];
        Arrays.setAll(rounds, i -> new Flags());
        Threads.race(2, side -> {
            for (Flags flags : rounds) {
                if (side == 0) {
                    flags.left = 1;
                    flags.leftSaw = flags.right;
                } else {
                    flags.right = 1;
                    flags.rightSaw = flags.left;
                }
            }
        });
        Show.line("loads that passed stores", Arrays.stream(rounds).filter(f -> f.leftSaw + f.rightSaw == 0).count());

        Object[] cells = {"a", "b", "c", "d"};
        AtomicInteger faults = new AtomicInteger();
        Threads.race(2, side -> {
            for (int i = 0; side == 0 && i < ROUNDS; i++) {
                pattern = i % 2 == 0 ? -1 : 0;
                racy = new Frozen(i);
                System.arraycopy(new Object[] {"x", new String("y"), "z"}, 0, cells, i & 1, 3);
            }
            if (side == 0) {
                done = true;
            }
            while (!done) {
                long seen = pattern;
                Frozen frozen = racy;
                if (seen != 0 && seen != -1 || frozen.copy[0] != frozen.value || ((String) cells[1]).length() != 1) {
                    faults.incrementAndGet();
                }
            }
        });
        Show.line("torn or unfinished values", faults);
    }
}
