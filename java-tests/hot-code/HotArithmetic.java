// trace: no

/** Edge values through hot loops and small methods, where instructions are fused and constants folded. */
public class HotArithmetic {
    static final int[] INTS = {0, 1, -1, 31, 32, 255, -129, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE, 12345};
    static final double[] REALS = {0d, -0d, 1.5, -1e300, 1 / 0d, Double.NaN, 3e9};
    static final Integer SHIFT = 33;
    static int counter;

    int field;
    long wide;
    byte small;
    final int[] cells = new int[8];

    static int divide(int a, int b) { return b == 0 ? 0 : a / b + a % b; }
    static long shift(long a, int by) { return a << by ^ a >>> by ^ a >> by; }
    static boolean less(double a, double b) { return a < b; }
    int bump() { return field++; }

    public static void main(String[] args) {
        HotArithmetic o = new HotArithmetic();
        byte[] bytes = new byte[4];
        char[] chars = new char[4];
        for (int round = 0; round < 4; round++) {
            long ints = 0;
            long reals = 0;
            long memory = 0;
            for (int i = 0; i < 3000; i++) {
                int a = INTS[i % 11];
                int b = INTS[i / 11 % 11];
                ints = ints * 31 + divide(a, b) + divide(a, -1) + divide(a, 8) + shift(a, b) + shift(ints, 64)
                        + (a << SHIFT);
                ints += (a & 0xff) << 8 | b >>> 24 ^ (a + b) * (a - b) + (byte) a + (char) b + Math.abs(a)
                        + Math.max(a, b);
                ints += (a - b < 0 ? 1 : 0) + (a < b ? 2 : 0) + ((a & b) == 0 ? 4 : 0) + ((long) a * b > 0 ? 8 : 0)
                        + (a = a++ + a);
                double x = REALS[i % 7];
                double y = REALS[i / 7 % 7];
                reals = reals * 31 + (less(x, y) ? 1 : 0) + (!less(y, x) ? 2 : 0) + (x >= y ? 4 : 0)
                        + ((float) x != (float) y ? 8 : 0);
                reals += (int) (x * y + x) + (long) (x / y) + Double.doubleToLongBits(Math.min(x, y) % 2)
                        + Float.floatToIntBits((float) -x);
                memory = memory * 31 + o.field + o.bump() + o.field + (o.cells[i & 7] += o.cells[o.bump() & 7] + b)
                        + counter++ + counter;
                memory += (o.wide += a) + (o.small += 77) + (bytes[i & 3] += (byte) i) + (bytes[b & 3] & 0xff)
                        + chars[i & 3]--;
            }
            Show.line("round", ints, reals, memory);
        }
    }
}
