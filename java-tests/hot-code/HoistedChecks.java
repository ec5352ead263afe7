// options: -XX:-OmitStackTraceInFastThrow
// trace: no
import java.util.Arrays;

/** A check in a hot loop fails in the turn that reaches it, after the effects before it, and not if no turn does. */
public class HoistedChecks {
    static final int WARM = 20_000;
    static final int MAX = Integer.MAX_VALUE;
    static final int[] FOUR = {1, 2, 3, 4};
    static int effects;

    static final class Holder {
        int[] values = FOUR;
        Object content = "text";
        int divisor = 1;
    }

    static long field(Holder holder, int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            effects++;
            sum += holder.values.length;
        }
        return sum;
    }

    static long zeroTrip(int[] values, Object text, int divisor, int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            sum += values[2] + ((String) text).length() + 100 / divisor;
        }
        return sum;
    }

    static long element(int[] values, int index) {
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            effects++;
            sum += values[index];
        }
        return sum;
    }

    static long cast(Object content) {
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            effects++;
            sum += ((String) content).length();
        }
        return sum;
    }

    static long divide(long dividend, long divisor) {
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            effects++;
            sum += dividend / divisor + (int) dividend % (int) divisor;
        }
        return sum;
    }

    /** Only the test before it makes each of these safe. */
    static long guarded(Object content, int[] values, int divisor) {
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            effects++;
            sum += content instanceof Holder holder ? holder.divisor : -1;
            sum += values != null && values.length > 3 ? values[3] : -10;
            sum += divisor != 0 ? 1000 / divisor : -100;
        }
        return sum;
    }

    /** The check that varies comes first, so its exception wins over that of the invariant one. */
    static long ordered(int[] values, int from, int divisor) {
        long sum = 0;
        for (int i = from; i < 4; i++) {
            sum += values[i];
            effects++;
            sum += 8 / divisor;
        }
        return sum;
    }

    /** What is read looks invariant, but is not when the two holders are one. */
    static long aliased(Holder read, Holder written, int[] values, Object content, int divisor) {
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            effects++;
            sum += read.values[1] + ((String) read.content).length() + 8 / read.divisor;
            if (i == 2) {
                written.values = values;
                written.content = content;
                written.divisor = divisor;
            }
        }
        return sum;
    }

    static long aliased(int[] values, Object content, int divisor) {
        Holder both = new Holder();
        return aliased(both, both, values, content, divisor);
    }

    static int[] fill(int[] into, int from, int to) {
        for (int i = from; i < to; i++) {
            into[i] = ++effects;
        }
        return into;
    }

    static long downwards(int[] values, int last) {
        long sum = 0;
        for (int i = values.length - 1; i >= last; i--) {
            effects++;
            sum += values[i];
        }
        return sum;
    }

    /** The index wraps to a negative number, which is still below the length. */
    static long strided(int[] values, int from, int stride) {
        long sum = 0;
        for (int i = from; i < values.length; i += stride) {
            effects++;
            sum += values[i];
        }
        return sum;
    }

    /** With a last index of MAX_VALUE the test never fails. */
    static long inclusive(int[] values, int first, int last) {
        long sum = 0;
        for (int i = first; i <= last; i++) {
            effects++;
            sum += values[i - first];
        }
        return sum;
    }

    static long offset(int[] values, int offset) {
        long sum = 0;
        for (int i = 1; i < 4; i++) {
            effects++;
            if (i + offset < values.length) {
                sum += values[i + offset];
            }
        }
        return sum;
    }

    /** Runs once, so it turns hot in the innermost loop, whose invariants the outer loops change. */
    static void nested(int[][] rows, Object[] names, int[] divisors) {
        long sum = 0;
        double real = 0;
        int pass = 0;
        int row = 0;
        int column = 0;
        try {
            for (; pass < divisors.length; pass++) {
                int divisor = divisors[pass];
                for (row = 0; row < rows.length; row++) {
                    int[] values = rows[row];
                    Object name = names[pass];
                    for (column = 0; column < WARM / (row + 1); column++) {
                        real += 0.5;
                        sum += values[column] + ((String) name).length() + 60 / divisor;
                    }
                    sum *= 3;
                }
            }
        } catch (RuntimeException e) {
            Show.line("nested", e);
        }
        Show.line("nested", pass, row, column, sum, real);
    }

    static void warm(Show.Action action) throws Throwable {
        for (int i = 0; i < WARM; i++) {
            action.run();
        }
    }

    static void show(String label, Show.Value value) {
        effects = 0;
        Show.value(label, value);
        Show.line("  effects", effects);
    }

    public static void main(String[] args) throws Throwable {
        Holder holder = new Holder();
        warm(() -> field(holder, 4));
        show("null", () -> field(null, 4));
        show("null, no turns", () -> field(null, 0));
        warm(() -> zeroTrip(FOUR, "text", 1, 4));
        show("all bad, no turns", () -> zeroTrip(null, holder, 0, 0));
        show("all bad, one turn", () -> zeroTrip(null, holder, 0, 1));
        warm(() -> element(FOUR, 3));
        show("element", () -> element(FOUR, 4));
        warm(() -> cast("text"));
        show("cast", () -> cast(1));
        show("cast of null", () -> cast(null));
        warm(() -> divide(100, 7));
        show("quotient overflows", () -> divide(Long.MIN_VALUE, -1));
        show("int divisor", () -> divide(1, 1L << 32));
        show("long divisor", () -> divide(1, 0));
        warm(() -> guarded(holder, FOUR, 3));
        show("guarded", () -> guarded("text", null, 0));
        show("guarded", () -> guarded(null, new int[3], 0));
        warm(() -> ordered(FOUR, 0, 1));
        show("both fail", () -> ordered(FOUR, -1, 0));
        show("second fails", () -> ordered(FOUR, 0, 0));

        Holder other = new Holder();
        Show.Action apart = () -> aliased(holder, other, FOUR, "text", 1);
        warm(apart);
        show("becomes null", () -> aliased(null, "text", 1));
        warm(apart);
        show("becomes short", () -> aliased(new int[1], "text", 1));
        warm(apart);
        show("changes class", () -> aliased(FOUR, 1, 1));
        warm(apart);
        show("becomes zero", () -> aliased(FOUR, "text", 0));

        int[] target = new int[4];
        warm(() -> fill(target, 0, 4));
        show("past the end", () -> fill(target, 1, MAX));
        show("before the start", () -> fill(target, -1, 4));
        Show.line("written", target);
        warm(() -> downwards(FOUR, 0));
        show("downwards", () -> downwards(FOUR, Integer.MIN_VALUE));
        warm(() -> strided(FOUR, 0, 1));
        show("stride wraps", () -> strided(FOUR, 1, MAX));
        warm(() -> inclusive(FOUR, 10, 13));
        show("up to the edge", () -> inclusive(FOUR, MAX - 4, MAX - 1));
        show("over the edge", () -> inclusive(FOUR, MAX - 1, MAX));
        warm(() -> offset(FOUR, 1));
        show("offset wraps", () -> offset(FOUR, MAX - 2));

        int[] full = new int[WARM];
        Arrays.setAll(full, i -> i * i);
        Object[] names = {"a", "bcd"};
        nested(new int[][] {full, full, Arrays.copyOf(full, 77)}, names, new int[] {1, 2});
        nested(new int[][] {full, null}, names, new int[] {1, 2});
        nested(new int[][] {full, full}, new Object[] {"a", 1}, new int[] {1, 2});
        nested(new int[][] {full, full}, names, new int[] {1, 0});
        nested(new int[][] {full, full}, names, new int[] {3, 4});
    }
}
