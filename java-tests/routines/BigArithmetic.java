// trace: no
// stress: 3001
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BiFunction;

/** BigInteger and BigDecimal on random numbers from one bit to tens of thousands, and on those that carry furthest. */
public class BigArithmetic {
    static BigInteger number(int mostBits) {
        int bits = Trials.length(mostBits);
        BigInteger power = BigInteger.ONE.shiftLeft(bits);
        BigInteger magnitude = switch (Trials.RANDOM.nextInt(8)) {
            case 0 -> power;
            case 1 -> power.subtract(BigInteger.ONE);
            case 2 -> new BigInteger(bits, Trials.RANDOM).shiftLeft(Trials.length(200));
            default -> new BigInteger(bits, Trials.RANDOM);
        };
        return Trials.RANDOM.nextInt(3) == 0 ? magnitude.negate() : magnitude;
    }

    /** The bytes show a magnitude with a leading zero, which the hash code would not. */
    static Object shown(Object result) {
        if (result instanceof BigInteger[] pair) {
            return Trials.all(shown(pair[0]), shown(pair[1]));
        }
        return result instanceof BigInteger number ? Trials.all(number.toByteArray(), number.signum(), number.bitLength()) : result;
    }

    static void check(String name, int mostBits, BiFunction<BigInteger, BigInteger, Object> operation) {
        Trials.run(name, 400, () -> shown(operation.apply(number(mostBits), number(mostBits))));
    }

    static BigDecimal decimal(BigInteger digits) {
        return new BigDecimal(digits, Trials.RANDOM.nextInt(60) - 10);
    }

    public static void main(String[] args) {
        check("add", 3000, BigInteger::add);
        check("subtract", 3000, BigInteger::subtract);
        check("multiply", 30_000, BigInteger::multiply);
        check("square", 30_000, (left, right) -> left.multiply(left));
        check("pow", 300, (left, right) -> left.pow(Trials.index(40)));
        check("divide", 30_000, BigInteger::divideAndRemainder);
        check("quotient", 500, BigInteger::divide);
        check("mod", 500, BigInteger::mod);
        check("gcd", 3000, (left, right) -> left.multiply(BigInteger.valueOf(360)).gcd(right));
        check("modInverse", 1000, (left, right) -> left.modInverse(right.abs()));
        check("modPow", 700, (left, right) -> left.modPow(number(300), right.abs()));
        check("sqrt", 3000, (left, right) -> left.abs().sqrtAndRemainder());
        check("shiftLeft", 3000, (left, right) -> left.shiftLeft(Trials.length(200)));
        check("shiftRight", 3000, (left, right) -> left.shiftRight(Trials.length(200)));
        check("toString", 20_000, (left, right) -> left.toString(Trials.oneOf(10, 10, 16, 2, 36, 7, 99)));
        check("parse", 5000, (left, right) -> {
            int radix = Trials.oneOf(10, 16, 36);
            String text = left.abs().toString(radix);
            text = Trials.oneOf(text, text.toUpperCase(java.util.Locale.ROOT), "", text + "_1", text + "z");
            return new BigInteger(Trials.oneOf("", "", "-", "+", "00", "-0", "-+", "\u0663") + text, radix);
        });
        check("decimal product", 400, (left, right) -> decimal(left).multiply(decimal(right)).toString());
        check("decimal quotient", 400, (left, right) ->
                decimal(left).divide(decimal(right), new MathContext(1 + Trials.length(200))).toString());
        check("decimal rounding", 400, (left, right) ->
                decimal(left).add(decimal(right)).setScale(Trials.length(20), RoundingMode.HALF_EVEN).toString());
    }
}
