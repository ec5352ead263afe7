/** The dup and pop family, and locals that change while their old value is still on the stack. */
public class OperandStack {
    int i = 3;
    long j = 1L << 40;
    double d = 0.5;
    static long total = 7;

    static int digits(int a, int b, int c) {
        return a * 100 + b * 10 + c;
    }

    static long wide() {
        return total++;
    }

    static int yielded(int x) {
        // javac spills the stack around a try inside an expression.
        return x + switch (x++) {
            case 1 -> {
                try {
                    yield 10 / (x -= 2);
                } catch (ArithmeticException e) {
                    yield x += 40;
                }
            }
            default -> x *= 2;
        } + x;
    }

    public static void main(String[] args) {
        OperandStack o = new OperandStack();
        int[] ints = {1, 2, 0};
        long[] longs = {5, 6};
        double[] doubles = {1.5, 2.5};
        Show.line("dup_x1", o.i++, o.i = 9, o.i += o.i++, o.i);
        Show.line("dup2_x1", o.j++, o.j = -1, o.d *= 3, o.d--, o.d);
        Show.line("dup_x2", ints[0]++, ints[1] = 2, ints[ints[2]] += 4, ints);
        Show.line("dup2_x2", longs[0]++, longs[1] <<= 33, doubles[0] = doubles[1]--, longs, doubles);
        wide();
        digits(1, 2, 3);
        Show.line("dup2 and pop2", total++, ++total, total = total-- - total);

        int i = 1;
        i = i++ + i;
        Show.line("i++ + i", i);
        i = i + (i = 10) + i;
        Show.line("i + (i = 10) + i", i);
        i += i += i += 1;
        Show.line("nested +=", i);
        i = i++;
        Show.line("i = i++", i);
        i = 1;
        Show.line("arguments", digits(i, ++i, i++), digits(i, i = 7, i), i);
        Show.line("across a branch", i + (i > 0 ? i = 2 : i--) + i, i * (i++ > 5 || i++ > 0 ? i : -i));
        int a = 1;
        int b = 2;
        a = b + 0 * (b = a);
        Show.line("swap", a, b, a ^= b ^= a ^= b, a, b);
        i = 0;
        ints[i] = i = 2;
        ints[i--] = ints[i--] + i;
        Show.line("index", ints, i);
        int[] old = ints;
        ints[0] = (ints = new int[] {8})[0] + ints.length;
        Show.line("array", old, ints);
        OperandStack first = o;
        o.i = (o = new OperandStack()).i + 100;
        Show.line("receiver", first.i, o.i, first == (first = o), first == o);
        long l = 5;
        double d = 2;
        float f = 3;
        Show.line("wide values", l + (l = 1L << 35) - l++ + l, d * (d = 4) - d--, d, f / f++ + f);
        Show.line("a field read before a write", o.i + (o.i = 50) + o.i, total + wide() + total);
        Show.line("spills", yielded(1), yielded(5));
    }
}
