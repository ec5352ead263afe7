import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** Numeric arrays: an LU decomposition, a Fourier transform, and heat spreading on a plate. */
public class Numerics {
    static final int ROUNDS = 14;

    /** Solves a x = b in place, with partial pivoting. */
    static double[] solve(double[][] a, double[] b) {
        int n = b.length;
        for (int column = 0; column < n; column++) {
            int pivot = column;
            for (int row = column + 1; row < n; row++) {
                if (Math.abs(a[row][column]) > Math.abs(a[pivot][column])) {
                    pivot = row;
                }
            }
            double[] pivotRow = a[pivot];
            a[pivot] = a[column];
            a[column] = pivotRow;
            double pivotValue = b[pivot];
            b[pivot] = b[column];
            b[column] = pivotValue;
            for (int row = column + 1; row < n; row++) {
                double factor = a[row][column] / pivotRow[column];
                for (int k = column; k < n; k++) {
                    a[row][k] -= factor * pivotRow[k];
                }
                b[row] -= factor * pivotValue;
            }
        }
        for (int row = n - 1; row >= 0; row--) {
            for (int k = row + 1; k < n; k++) {
                b[row] -= a[row][k] * b[k];
            }
            b[row] /= a[row][row];
        }
        return b;
    }

    static void transform(double[] re, double[] im) {
        int n = re.length;
        for (int i = 0; i < n; i++) {
            int j = Integer.reverse(i) >>> Integer.numberOfLeadingZeros(n) + 1;
            if (j > i) {
                double real = re[i];
                double imaginary = im[i];
                re[i] = re[j];
                im[i] = im[j];
                re[j] = real;
                im[j] = imaginary;
            }
        }
        for (int half = 1; half < n; half *= 2) {
            double stepRe = StrictMath.cos(Math.PI / half);
            double stepIm = -StrictMath.sin(Math.PI / half);
            for (int start = 0; start < n; start += 2 * half) {
                double turnRe = 1;
                double turnIm = 0;
                for (int i = start; i < start + half; i++) {
                    double real = re[i + half] * turnRe - im[i + half] * turnIm;
                    double imaginary = re[i + half] * turnIm + im[i + half] * turnRe;
                    re[i + half] = re[i] - real;
                    im[i + half] = im[i] - imaginary;
                    re[i] += real;
                    im[i] += imaginary;
                    double nextRe = turnRe * stepRe - turnIm * stepIm;
                    turnIm = turnRe * stepIm + turnIm * stepRe;
                    turnRe = nextRe;
                }
            }
        }
    }

    static double heat(int size, int steps, float edge) {
        float[] plate = new float[size * size];
        Arrays.fill(plate, 0, size, edge);
        float[] next = plate.clone();
        for (int step = 0; step < steps; step++) {
            for (int y = 1; y < size - 1; y++) {
                for (int x = 1; x < size - 1; x++) {
                    int at = y * size + x;
                    next[at] = 0.25f * (plate[at - 1] + plate[at + 1] + plate[at - size] + plate[at + size]);
                }
            }
            float[] previous = plate;
            plate = next;
            next = previous;
        }
        return plate[3 * size + size / 2];
    }

    static double[] noise(Random random, int length) {
        double[] values = new double[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextDouble() - 0.5;
        }
        return values;
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        double[][] matrix = new double[300][];
        Arrays.setAll(matrix, row -> noise(random, matrix.length));
        double[] signal = noise(random, 1 << 16);
        double total = 0;
        for (int round = 0; round < ROUNDS; round++) {
            double[][] copy = new double[matrix.length][];
            Arrays.setAll(copy, row -> matrix[row].clone());
            total += solve(copy, noise(random, matrix.length))[round];
            for (int i = 0; i < 4; i++) {
                double[] re = signal.clone();
                double[] im = new double[re.length];
                transform(re, im);
                total += Math.sqrt(re[round + i] * re[round + i] + im[round + i] * im[round + i]);
            }
            total += heat(256, 50, 100 + round);
        }
        System.out.println(String.format(Locale.ROOT, "%.6f", total));
    }
}
