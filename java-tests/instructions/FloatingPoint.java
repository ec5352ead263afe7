/** Float and double arithmetic: NaN, infinities, negative zero, subnormals and remainders. Prints bits. */
public class FloatingPoint {
    static final float[] FLOATS = {
        0f, -0f, 1f, 2f, -5.5f, 0.1f, Float.MIN_VALUE, Float.MAX_VALUE, Float.POSITIVE_INFINITY,
        Float.NEGATIVE_INFINITY, Float.NaN
    };
    static final double[] DOUBLES = {
        0d, -0d, 1d, -5.5, 0.1, 1e300, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.NaN
    };

    static String bits(float value) {
        return Integer.toHexString(Float.floatToIntBits(value));
    }

    static String bits(double value) {
        return Long.toHexString(Double.doubleToLongBits(value));
    }

    public static void main(String[] args) {
        for (float a : FLOATS) {
            Show.line("float", a, bits(-a), bits(0f - a), bits(a + 0f), bits(a * 0f), bits(a / 3f), a < 0f, a >= 0f,
                    !(a > 1f));
            for (float b : FLOATS) {
                Show.line("arithmetic", bits(a + b), bits(a - b), bits(a * b), bits(a / b), bits(a % b),
                        bits(a * b + a));
                Show.line("compare", a == b, a != b, a < b, a <= b, a > b, a >= b, !(a < b), !(a <= b), !(a > b),
                        !(a >= b));
            }
        }
        for (double a : DOUBLES) {
            Show.line("double", a, bits(-a), bits(0d - a), bits(a + 0d), bits(a * 0d), bits(a / 3d), a < 0d, a >= 0d,
                    !(a > 1d));
            for (double b : DOUBLES) {
                Show.line("arithmetic", bits(a + b), bits(a - b), bits(a * b), bits(a / b), bits(a % b),
                        bits(a * b + a));
                Show.line("compare", a == b, a != b, a < b, a <= b, a > b, a >= b, !(a < b), !(a <= b), !(a > b),
                        !(a >= b));
            }
        }
        double tenth = 0.1;
        Show.line("a product is rounded before it is added", tenth * 10 - 1, Math.fma(tenth, 10, -1));
        float payload = Float.intBitsToFloat(0x7fc12345);
        Show.line("a copy keeps a NaN's payload", Float.floatToRawIntBits(new float[] {payload}[0]));
    }
}
