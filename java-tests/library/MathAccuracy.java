// trace: no
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Math's functions are as accurate as their documentation says, and give the same results cold and hot. */
public class MathAccuracy {
    static final int SAMPLES = 2000;
    static final int ROUNDS = 10;
    static final double INFINITY = Double.POSITIVE_INFINITY;
    /** Math and StrictMath may each be an ulp from the exact result, on opposite sides. */
    static final int ULPS_APART = 2;

    static double between(Random random, double low, double high) {
        return low + random.nextDouble() * (high - low);
    }

    /** A positive number of any size, subnormal ones too. */
    static double anySize(Random random) {
        return Math.scalb(between(random, 1, 2), random.nextInt(-1074, 1024));
    }

    static double nearOne(Random random) {
        return 1 + Math.scalb(between(random, -1, 1), -random.nextInt(50));
    }

    static double angle(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> between(random, -7, 7);
            case 1 -> between(random, -1e6, 1e6);
            // Close to a zero or a pole, where reducing the argument cancels most of its bits.
            case 2 -> random.nextInt(-100_000, 100_000) * (Math.PI / 2);
            default -> anySize(random);
        };
    }

    static double positive(Random random) {
        return random.nextBoolean() ? anySize(random) : nearOne(random);
    }

    static boolean isClose(double value, double strict) {
        if (!Double.isFinite(value) || !Double.isFinite(strict)) {
            return Double.compare(value, strict) == 0;
        }
        return Math.abs(value - strict) <= ULPS_APART * Math.ulp(strict);
    }

    static void check(String name, DoubleBinaryOperator math, DoubleBinaryOperator strict,
            ToDoubleFunction<Random> first, ToDoubleFunction<Random> second) {
        Random random = new Random(name.hashCode());
        double[] xs = new double[SAMPLES];
        double[] ys = new double[SAMPLES];
        double[] cold = new double[SAMPLES];
        int inaccurate = 0;
        for (int i = 0; i < SAMPLES; i++) {
            xs[i] = first.applyAsDouble(random);
            ys[i] = second.applyAsDouble(random);
            cold[i] = math.applyAsDouble(xs[i], ys[i]);
            inaccurate += isClose(cold[i], strict.applyAsDouble(xs[i], ys[i])) ? 0 : 1;
        }
        int changed = 0;
        for (int turn = 0; turn < ROUNDS * SAMPLES; turn++) {
            int i = turn % SAMPLES;
            changed += Double.compare(math.applyAsDouble(xs[i], ys[i]), cold[i]) == 0 ? 0 : 1;
        }
        Show.line(name, "inaccurate", inaccurate, "changed when hot", changed);
    }

    static void check(String name, DoubleUnaryOperator math, DoubleUnaryOperator strict,
            ToDoubleFunction<Random> input) {
        check(name, (x, y) -> math.applyAsDouble(x), (x, y) -> strict.applyAsDouble(x), input, random -> 0);
    }

    /** The documentation gives each of these results exactly. */
    static void specialCases() {
        for (double x : new double[] {0d, -0d, INFINITY, -INFINITY, Double.NaN}) {
            Show.line("special", x, Math.sin(x), Math.cos(x), Math.tan(x), Math.log(x), Math.log10(x), Math.exp(x),
                    Math.cbrt(x));
            for (double other : new double[] {0d, -0d, 0.5, -0.5, 1, -1, 2, -2, 3, -3, INFINITY, -INFINITY}) {
                Show.line("pow", x, other, Math.pow(x, other), Math.pow(other, x));
            }
        }
        Show.line("outside the domain", Math.log(-1), Math.log10(-Double.MIN_VALUE), Math.pow(-8, 1 / 3d));
        Show.line("at one", Math.log(1), Math.log10(1), Math.pow(0.1, 1));
        int inexact = 0;
        double power = 1;
        for (int n = 0; n <= 22; n++, power *= 10) {
            inexact += Math.log10(power) == n && Math.pow(10, n) == power ? 0 : 1;
        }
        for (int base = -40; base <= 40; base++) {
            long exact = 1;
            for (int n = 0; n < 10; n++, exact *= base) {
                inexact += Math.pow(base, n) == exact ? 0 : 1;
            }
        }
        Show.line("inexact integer powers", inexact);
    }

    public static void main(String[] args) {
        specialCases();
        check("sin", Math::sin, StrictMath::sin, MathAccuracy::angle);
        check("cos", Math::cos, StrictMath::cos, MathAccuracy::angle);
        check("tan", Math::tan, StrictMath::tan, MathAccuracy::angle);
        check("log", Math::log, StrictMath::log, MathAccuracy::positive);
        check("log10", Math::log10, StrictMath::log10, MathAccuracy::positive);
        check("exp", Math::exp, StrictMath::exp, r -> r.nextBoolean() ? between(r, -750, 715) : nearOne(r) - 1);
        check("cbrt", Math::cbrt, StrictMath::cbrt, r -> r.nextBoolean() ? positive(r) : -positive(r));
        check("pow", Math::pow, StrictMath::pow, MathAccuracy::positive, r -> between(r, -2, 2));
        check("pow to integers", Math::pow, StrictMath::pow, r -> between(r, -9, 9), r -> r.nextInt(-400, 400));
        check("pow to halves", Math::pow, StrictMath::pow, MathAccuracy::positive, r -> r.nextInt(-6, 7) / 2d);
        specialCases();
    }
}
