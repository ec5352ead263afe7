/** Widening, narrowing, rounding and saturating casts. */
public class Conversions {
    public static void main(String[] args) {
        for (int i : new int[] {0, -1, 127, 128, 255, 256, 32768, 65535, 65536, 16777217, Integer.MAX_VALUE,
                Integer.MIN_VALUE}) {
            Show.line("int", i, (long) i, (float) i, (double) i, (byte) i, (int) (char) i, (short) i,
                    (int) (char) (byte) i);
        }
        // The last value rounds differently if it goes to float by way of double.
        for (long l : new long[] {-1, 1L << 31, 0xffffffffL, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE,
                0x4000004000000001L}) {
            Show.line("long", l, (int) l, (long) (int) l, (float) l, (double) l, (byte) l, (int) (char) l);
        }
        double[] doubles = {
            -0d, 0.99, -0.99, 2.5, -300.7, 2147483647.5, 2147483648d, -2147483649d, 9.223372036854775E18,
            9.223372036854776E18,
            -1e19, 1e39, 1e-46, 1.0000000596046448, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
        };
        for (double d : doubles) {
            float f = (float) d;
            Show.line("double", d, (int) d, (long) d, f, (byte) d, (short) d, (int) (char) d);
            Show.line("float", (int) f, (long) f, (double) f, (byte) f, (short) f, (int) (char) f);
        }
    }
}
