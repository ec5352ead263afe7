import java.util.function.IntSupplier;

/** Small classic loops: calls, virtual calls, int and double arithmetic, arrays and allocation. */
public class Kernels {
    abstract static class Shape {
        abstract int area();
    }

    static class Square extends Shape {
        int side = 3;

        @Override
        int area() {
            return side * side;
        }
    }

    static class Rectangle extends Shape {
        int width = 2;
        int height = 5;

        @Override
        int area() {
            return width * height;
        }
    }

    static class Tree {
        final Tree left;
        final Tree right;

        Tree(int depth) {
            left = depth == 0 ? null : new Tree(depth - 1);
            right = depth == 0 ? null : new Tree(depth - 1);
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int areas() {
        Shape[] shapes = {new Square(), new Rectangle(), new Rectangle(), new Square()};
        int sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += shapes[i & 3].area();
        }
        return sum;
    }

    static int hash() {
        int hash = 17;
        for (int i = 0; i < 100_000; i++) {
            hash = hash * 31 + (i ^ hash >>> 7);
        }
        return hash;
    }

    static int mandelbrot() {
        int inside = 0;
        for (double y = -1; y < 1; y += 0.04) {
            for (double x = -2; x < 0.5; x += 0.04) {
                double re = 0;
                double im = 0;
                int turns = 0;
                while (turns < 100 && re * re + im * im < 4) {
                    double next = re * re - im * im + x;
                    im = 2 * re * im + y;
                    re = next;
                    turns++;
                }
                inside += turns / 100;
            }
        }
        return inside;
    }

    static int sieve() {
        boolean[] composite = new boolean[100_000];
        int primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (!composite[i]) {
                primes++;
                for (int multiple = 2 * i; multiple < composite.length; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return primes;
    }

    static int matrixProduct() {
        int n = 40;
        double[][] a = new double[n][n];
        double[][] product = new double[n][n];
        for (int i = 0; i < n * n; i++) {
            a[i / n][i % n] = i % 7;
        }
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                for (int k = 0; k < n; k++) {
                    product[i][j] += a[i][k] * a[k][j];
                }
            }
        }
        return (int) product[n - 1][n - 1];
    }

    static Rows.Body repeat(IntSupplier kernel) {
        return times -> {
            long sum = 0;
            for (int i = 0; i < times; i++) {
                sum += kernel.getAsInt();
            }
            return sum;
        };
    }

    public static void main(String[] args) throws Throwable {
        Rows rows = new Rows();
        rows.add("calls", 200, repeat(() -> fibonacci(23)));
        rows.add("virtual-calls", 150, repeat(Kernels::areas));
        rows.add("int-loop", 200, repeat(Kernels::hash));
        rows.add("double-loop", 100, repeat(Kernels::mandelbrot));
        rows.add("sieve", 100, repeat(Kernels::sieve));
        rows.add("matrices", 200, repeat(Kernels::matrixProduct));
        rows.add("allocation", 300, repeat(() -> new Tree(13).size()));
        rows.run(args);
    }
}
