// options: -Xss256k
// stress: 199999
// trace: no

import java.util.function.IntSupplier;

/** Long loops on a small stack: an instruction whose handler did not end in a tail call would overflow it. */
public class LongLoops {
    static final int TURNS = 150_000;
    static final RuntimeException REUSED = new RuntimeException();
    static long shared;
    static Object sink;

    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    Object o;
    volatile int v;

    static long arithmetic() {
        long j = 1;
        float f = 1;
        double d = 1;
        for (int n = 1; n < TURNS; n++) {
            int i = -(n * n / n % 7 + n - 3 << n >> n >>> 2 & n | n ^ (byte) n + (char) n + (short) n) % n;
            j = -(j * i / n % 1000003 + j - n << i >> i >>> 3 & j | n ^ j) + (long) f + (long) d + (int) j;
            f = -(f * n / (f + 2) % 5 - i) % 9 + (float) d + (float) (j & 7);
            d = -(d * n / (d * d + 1) % 7 - f) % 3 + (int) f % 2 + (int) d % 2 + (double) (j & 1);
            j += (f < d ? 1 : 0) + (f > 1f ? 1 : 0) + (j >= n ? 1 : 0) + (i <= 0 ? 1 : 0) + (i != n ? 1 : 0);
            j += switch (n & 3) { case 0 -> 1; case 1 -> 2; case 2 -> 3; default -> 4; }
                    + switch (n) { case 1 -> 1; case 999 -> 2; default -> 0; };
        }
        return j;
    }

    long memory() {
        byte[] bytes = {0};
        char[] chars = {0};
        short[] shorts = {0};
        int[] ints = {0};
        long[] longs = {0};
        float[] floats = {0};
        double[] doubles = {0};
        Object[] objects = new Comparable<?>[] {"text"};
        for (int n = 0; n < TURNS; n++) {
            shared += b++ + c++ + s++ + i++ + j++ + (long) (f++ + d++) + v++ + ints.length;
            shared += bytes[0]++ + chars[0]++ + shorts[0]++ + ints[0]++ + longs[0]++
                    + (long) (floats[0]++ + doubles[0]++);
            objects[0] = o = (String) objects[0];
            shared += o instanceof CharSequence && o != this && sink != null ? 1 : 0;
            sink = n % 2 == 0 ? new Object[] {new Object(), new int[0]} : new long[1][1];
        }
        return shared;
    }

    synchronized long calls() {
        long sum = 0;
        for (int n = 0; n < TURNS; n++) {
            int captured = n;
            IntSupplier lambda = () -> captured;
            synchronized (this) {
                sum += lambda.getAsInt() + ("n" + n).length() + Math.abs(n) + (hashCode() & 0)
                        + (getClass() == LongLoops.class ? 1 : 0);
            }
            try {
                throw REUSED;
            } catch (RuntimeException e) {
                sum++;
            }
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        Threads.start("small stack", () -> Show.line("sums", arithmetic(), new LongLoops().memory(),
                new LongLoops().calls())).join();
    }
}
