/** Every long instruction on edge values, with variable and constant operands. */
public class LongArithmetic {
    static final long[] VALUES = {0, 1, -1, -7, 63, 64, 65, 1L << 31, 1L << 32, 0x123456789abcdefL, Long.MAX_VALUE,
            Long.MIN_VALUE};

    @SuppressWarnings("divzero")
    public static void main(String[] args) {
        for (long a : VALUES) {
            Show.line("unary", a, -a, ~a, a == 0, a < 0, a > 0, a >= 1L << 32, a != -1);
            Show.line("constant right", a + 1, a - (1L << 40), a * 31, a / -1, a / 4, a % -1, a % 1000, a & 0xffffffffL,
                    a | -2, a ^ 1L << 63);
            Show.line("constant left", 1 - a, 1L << a, 1 << a, -8L >> a, -8L >>> a, 5 < a);
            Show.line("constant shifts", a << 32, a << 64, a << -1, a >> 63, a >> 65, a >>> 32, a >>> 64);
            try {
                Show.line("constant zero", a / 0);
            } catch (ArithmeticException e) {
                Show.line("constant zero", e);
            }
            for (long b : VALUES) {
                Show.line("binary", a, b, a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b);
                Show.line("lcmp", a == b, a != b, a < b, a <= b, a > b, a >= b);
                try {
                    Show.line("ldiv", a / b);
                } catch (ArithmeticException e) {
                    Show.line("ldiv", e);
                }
                try {
                    Show.line("lrem", a % b);
                } catch (ArithmeticException e) {
                    Show.line("lrem", e);
                }
            }
        }
    }
}
