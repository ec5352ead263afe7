import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** BigInteger and BigDecimal: digits of pi, modular powers and compound interest. */
public class BigNumbers {
    static final int SIZE = 30;

    /** arctan(1 / x), scaled by `one`. */
    static BigInteger arctanOfInverse(int x, BigInteger one) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = one.divide(BigInteger.valueOf(x));
        for (int n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(BigInteger.valueOf(-x * x));
        }
        return sum;
    }

    public static void main(String[] args) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);
        for (int round = 0; round < SIZE; round++) {
            BigInteger one = BigInteger.TEN.pow(1000 + round);
            BigInteger pi = arctanOfInverse(5, one).shiftLeft(2).subtract(arctanOfInverse(239, one)).shiftLeft(2);
            BigInteger power = pi.modPow(modulus.shiftRight(1), modulus).add(pi.multiply(pi).gcd(one));
            BigDecimal balance = new BigDecimal("1000.00");
            for (int month = 0; month < 2000; month++) {
                balance = balance.multiply(new BigDecimal("1.0042")).add(BigDecimal.valueOf(round))
                        .setScale(2, RoundingMode.HALF_EVEN);
            }
            System.out.println(pi.toString().hashCode() + " " + power.bitCount() + " " + balance);
        }
    }
}
