/** Every int instruction on edge values, with variable and constant operands. */
public class IntArithmetic {
    static final int[] VALUES = {0, 1, -1, 2, -7, 31, 32, 33, 255, -32769, 0x12345678, Integer.MAX_VALUE,
            Integer.MIN_VALUE};

    static int comparisons(int a, int b) {
        return (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a <= b ? 8 : 0) | (a > b ? 16 : 0)
                | (a >= b ? 32 : 0);
    }

    static int signs(int a) {
        return (a == 0 ? 1 : 0) | (a != 0 ? 2 : 0) | (a < 0 ? 4 : 0) | (a <= 0 ? 8 : 0) | (a > 0 ? 16 : 0)
                | (a >= 0 ? 32 : 0);
    }

    public static void main(String[] args) {
        Show.line("constants", -1, 0, 1, 2, 3, 4, 5, 6, -128, 127, 128, -129, 32767, -32768, 32768, 1 << 30);
        for (int a : VALUES) {
            Show.line("unary", a, -a, ~a, signs(a));
            Show.line("constant right", a + 1, a - 300, a * -3, a / 2, a / -1, a / 7, a % 8, a % -1, a % 10, a & 0xff,
                    a | 0x100, a ^ 5);
            Show.line("constant left", 1 + a, 5 - a, 3 * a, 1 << a, -8 >> a, -8 >>> a, 7 < a, 7 >= a, -1 == a);
            Show.line("constant shifts", a << 1, a << 32, a << 33, a << -1, a >> 31, a >> 35, a >>> 1, a >>> 32,
                    a >>> -1);
            Show.line("extreme constants", a - Integer.MIN_VALUE, a / Integer.MIN_VALUE, a > Integer.MIN_VALUE,
                    a <= Integer.MAX_VALUE);
            int b = a;
            Show.line("iinc", ++b, b += 127, b -= 128, b += 128, b += 32767, b -= 32768, b += 32768);
            for (int c : VALUES) {
                Show.line("binary", a, c, a + c, a - c, a * c, a & c, a | c, a ^ c, a << c, a >> c, a >>> c,
                        comparisons(a, c));
                try {
                    Show.line("idiv", a / c);
                } catch (ArithmeticException e) {
                    Show.line("idiv", e);
                }
                try {
                    Show.line("irem", a % c);
                } catch (ArithmeticException e) {
                    Show.line("irem", e);
                }
            }
        }
    }
}
