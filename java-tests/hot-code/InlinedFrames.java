import java.lang.invoke.MethodHandles;

/** Stack walks, collections and class initialisation that happen inside small, hot callees. */
public class InlinedFrames {
    static class Late {
        static final Throwable WHERE = new Throwable("initialised from a hot method");
        static int value = 5;
    }

    static Object leaf(int turn, Object held) {
        return turn < 2500 ? held : rare(turn, held);
    }

    static Object middle(int turn, long pad, Object held) {
        return leaf(turn, new Object[] {held, pad});
    }

    static int late(int turn) {
        return turn < 2500 ? 0 : Late.value;
    }

    static Class<?> caller() {
        return MethodHandles.lookup().lookupClass();
    }

    static class Elsewhere {
        static Class<?> caller() {
            return MethodHandles.lookup().lookupClass();
        }
    }

    static Object rare(int turn, Object held) {
        System.gc();
        StackWalker.getInstance().forEach(f -> Show.line("frame", f.getMethodName(), f.getLineNumber(),
                f.getByteCodeIndex()));
        Show.trace(new Throwable());
        return held;
    }

    /** A callee that writes its parameters must not change the caller's locals. */
    static int clobber(int a, int b) {
        a += b;
        b = a * 2;
        return a + b;
    }

    static byte narrow(int value) {
        return (byte) value;
    }

    static boolean odd(long value) {
        return (value & 1) != 0;
    }

    static int sign(double value) {
        if (value < 0) {
            return -1;
        }
        return value > 0 ? 1 : 0;
    }

    public static void main(String[] args) {
        Object last = null;
        long sum = 0;
        int callers = 0;
        for (int turn = 0; turn <= 2500; turn++) {
            last = middle(turn, 1L << 40, new int[] {turn});
            int x = turn;
            sum += x + clobber(x, x) + x + clobber(x++, x) + clobber(clobber(x, 1), x = 3) + late(turn);
            sum += narrow(turn) + (odd(sum) ? sign(turn - 99.5) : sign(Double.NaN));
            callers += caller() == InlinedFrames.class && Elsewhere.caller() == Elsewhere.class ? 1 : 0;
        }
        Show.line("results", last, sum, callers);
        Show.trace(Late.WHERE);
    }
}
