// trace: no
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.CRC32;

/** The library methods that the interpreter does in one step, on usual and unusual arguments. */
public class Intrinsics {
    static final int[] INTS = {Integer.MIN_VALUE, -129, -1, 0, 1, 2, 3, 5, 31, 33, 36, 'a', 'Z', 0xe9, 0x3a9, Integer.MAX_VALUE};
    static final long[] LONGS = {Long.MIN_VALUE, -1L << 32, -1, 0, 1, 7, 1L << 32, Long.MAX_VALUE};
    static final double[] DOUBLES = {Double.NaN, Double.NEGATIVE_INFINITY, -2.5, -1, -0.0, 0, 0.5, 1, 2, 1e300, Double.POSITIVE_INFINITY};
    static final String[] TEXTS = {null, "", "a", "ab", "abcab", "caf\u00e9", "\u03a9ab", "f5a5a608", "The quick brown fox jumps"};

    static long digest;

    static void note(Callable<Object> action) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {action.call()});
        } catch (Exception e) {
            outcome = e.getClass().getName();
        }
        digest = digest * 1_000_003 + outcome.hashCode();
    }

    static void report(String title) {
        System.out.println(title + ": " + digest);
        digest = 0;
    }

    static void integers() {
        for (int a : INTS) for (int b : INTS) {
            note(() -> new int[] {Math.min(a, b), Math.max(a, b), Math.abs(a), Integer.compare(a, b), Integer.bitCount(a),
                Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a), Integer.reverse(a), Integer.reverseBytes(a),
                Integer.rotateLeft(a, b), Integer.rotateRight(a, b), Character.digit(a, b)});
            note(() -> Math.addExact(a, b));
            note(() -> Math.multiplyExact(a, b));
            note(() -> Math.floorMod(a, b));
            note(() -> Objects.checkIndex(a, b));
            note(() -> Objects.checkFromToIndex(a, b, 33));
            note(() -> Objects.checkFromIndexSize(a, b, 33));
        }
        for (long a : LONGS) for (long b : LONGS) {
            note(() -> new long[] {Math.min(a, b), Math.max(a, b), Math.abs(a), Long.compare(a, b), Long.bitCount(a),
                Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a), Long.reverse(a), Long.reverseBytes(a),
                Long.rotateLeft(a, (int) b), Long.rotateRight(a, (int) b), Math.multiplyHigh(a, b)});
            note(() -> Math.addExact(a, b));
            note(() -> Math.multiplyExact(a, b));
            note(() -> new long[] {Math.floorMod(a, b), Long.divideUnsigned(a, b), Long.remainderUnsigned(a, b)});
        }
        report("integers");
    }

    static void doubles() {
        for (double a : DOUBLES) for (double b : DOUBLES) {
            note(() -> new double[] {Math.min(a, b), Math.max(a, b), Math.abs(a), Math.sqrt(a), Math.floor(a), Math.ceil(a),
                Math.rint(a), Math.fma(a, b, -1), Double.compare(a, b)});
            // The last bits of these are not specified.
            note(() -> new float[] {(float) Math.pow(a, b), (float) Math.exp(a), (float) Math.log(a), (float) Math.log10(a),
                (float) Math.sin(a), (float) Math.cos(a), (float) Math.tan(a)});
            note(() -> new long[] {Double.doubleToLongBits(a * b), Float.floatToIntBits((float) (a - b))});
        }
        report("doubles");
    }

    static void characters() {
        CRC32 checksum = new CRC32();
        for (int unit = -1; unit < 300; unit++) {
            int c = unit;
            checksum.update(c);
            note(() -> new Object[] {Character.isDigit(c), Character.isLetter(c), Character.isLetterOrDigit(c),
                Character.isUpperCase(c), Character.isLowerCase(c), Character.isWhitespace(c), Character.digit(c, 16),
                Character.toLowerCase(c), Character.toUpperCase(c), ("x" + (char) c).toUpperCase(), checksum.getValue()});
        }
        report("characters");
    }

    static void strings() {
        for (String a : TEXTS) {
            for (String b : TEXTS) {
                note(() -> new Object[] {a.length(), a.hashCode(), a.equals(b), a.equals(new StringBuilder(a))});
                note(() -> a.compareTo(b));
                note(() -> new Object[] {a.indexOf(b), a.indexOf(b, 1), a.indexOf(b, -1), a.startsWith(b), a.startsWith(b, 3), a.endsWith(b)});
                note(() -> new StringBuilder(4).append(a).append('\u00e9').append(b).append('\u03a9').append(a));
            }
            for (int i : INTS) {
                note(() -> a.charAt(i));
                note(() -> new int[] {a.indexOf(i), a.indexOf('b', i), a.lastIndexOf(i)});
            }
            note(() -> new Object[] {new String(a.toCharArray()), a.getBytes(StandardCharsets.UTF_8),
                StandardCharsets.US_ASCII.encode(java.nio.CharBuffer.wrap(a.toCharArray())).array()});
        }
        report("strings");
    }

    static void arrays() {
        for (int a : INTS) for (int b : INTS) {
            if (Math.abs((long) a) > 1000 || Math.abs((long) b) > 1000) continue;
            int[] numbers = Arrays.copyOf(INTS, 33);
            byte[] bytes = TEXTS[8].repeat(2).getBytes(StandardCharsets.ISO_8859_1);
            note(() -> new Object[] {Arrays.copyOf(numbers, a), Arrays.copyOf(TEXTS, a).getClass(), TEXTS.clone()});
            note(() -> new Object[] {Arrays.copyOfRange(bytes, a, b), Arrays.copyOfRange(TEXTS, a, b)});
            note(() -> { Arrays.fill(numbers, a, b, 7); return Arrays.hashCode(numbers); });
            note(() -> { System.arraycopy(numbers, a, numbers, 2, b); return numbers; });
            note(() -> {
                byte[] other = bytes.clone();
                other[a] = -1;
                return new Object[] {Arrays.mismatch(bytes, other), Arrays.equals(bytes, 0, b, other, 0, b), Arrays.hashCode(other)};
            });
        }
        report("arrays");
    }

    static void bigIntegers() {
        Random random = new Random(1);
        for (int bits = 1; bits < 3000; bits += 97) {
            BigInteger a = new BigInteger(bits, random);
            BigInteger ones = BigInteger.ONE.shiftLeft(bits + 40).subtract(BigInteger.ONE);
            note(() -> new int[] {a.multiply(ones).hashCode(), ones.multiply(ones).hashCode(), a.pow(3).hashCode(),
                a.modPow(BigInteger.valueOf(65537), ones).hashCode()});
        }
        report("big integers");
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            integers();
            doubles();
            characters();
            strings();
            arrays();
            bigIntegers();
        }
    }
}
