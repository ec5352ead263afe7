import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Random;

/** Math and bit operations whose results are specified exactly. */
public class Mathematics {
    public static void main(String[] args) {
        double[] reals = {0d, -0d, 0.49999999999999994, 0.5, -0.5, 1, -1.5, 2.5, 100, 1e22, Double.MIN_VALUE, 1 / 0d,
                -1 / 0d, Double.NaN};
        for (double x : reals) {
            float f = (float) x;
            Show.line("exact", x, Math.abs(x), Math.sqrt(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.round(x),
                    Math.signum(x), Math.min(x, 0d), Math.max(-0d, x), Math.copySign(x, -0d), Math.ulp(x),
                    Math.fma(x, x, -1));
            Show.line("float", Math.abs(f), Math.round(f), Math.min(0f, f), Math.max(f, -0f), Float.compare(f, 0f),
                    Double.hashCode(x));
            Show.line("strict", StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.exp(x),
                    StrictMath.log(x), StrictMath.log10(x), StrictMath.pow(x, 1.5), StrictMath.atan2(x, -1),
                    StrictMath.asin(x), StrictMath.cbrt(x), StrictMath.sinh(x), StrictMath.log1p(x));
            // Math may be off by an ulp, which rounding to float hides.
            Show.line("close", (float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x), (float) Math.exp(x),
                    (float) Math.log(x), (float) Math.log10(x), (float) Math.tanh(x), (float) Math.hypot(x, 3));
            Show.line("pow", Math.pow(x, 0), Math.pow(1, x), (float) Math.pow(-1, x), (float) Math.pow(x, 0.5),
                    (float) Math.pow(x, -3));
        }
        for (long j : new long[] {0, 1, -1, 0x80, 0x0123456789abcdefL, Integer.MIN_VALUE, Long.MAX_VALUE,
                Long.MIN_VALUE}) {
            int i = (int) j;
            Show.line("int", Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i),
                    Integer.reverse(i), Integer.reverseBytes(i), Integer.rotateLeft(i, 37),
                    Integer.divideUnsigned(i, 7), Integer.compareUnsigned(i, 1), Math.abs(i), Math.floorMod(i, -7),
                    Math.min(i, 1), Short.reverseBytes((short) i), (int) Character.reverseBytes((char) i));
            Show.line("long", Long.bitCount(j), Long.numberOfLeadingZeros(j), Long.numberOfTrailingZeros(j),
                    Long.reverse(j), Long.reverseBytes(j), Long.rotateRight(j, -3), Long.remainderUnsigned(j, 10),
                    Math.multiplyHigh(j, -3), Math.abs(j), Math.floorDiv(j, -7L));
            Show.value("multiplyExact", () -> Math.multiplyExact(j, 2L));
            Show.value("negateExact", () -> Math.negateExact(i));
            Show.value("divideUnsigned", () -> Long.divideUnsigned(-1, j));
        }
        BigInteger big = BigInteger.valueOf(3).pow(400).subtract(BigInteger.TWO);
        Show.line("BigInteger", big.multiply(big.negate()).shiftRight(1100),
                big.modPow(big, BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE)), big.sqrt());
        Show.line("BigDecimal", BigDecimal.ONE.divide(new BigDecimal("7.00"), MathContext.DECIMAL128),
                new BigDecimal(0.1), new Random(1).nextGaussian());
    }
}
