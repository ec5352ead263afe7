import java.util.Arrays;
import java.util.Random;

/** Array loops: edit distance, a knapsack and merge sort. */
public class TextAlgorithms {
    static final int SIZE = 30;

    static int editDistance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                } else {
                    int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                    cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    static int knapsack(int[] weights, int capacity) {
        int[] best = new int[capacity + 1];
        for (int weight : weights) {
            for (int room = capacity; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + weight % 17);
            }
        }
        return best[capacity];
    }

    static int[] mergeSort(int[] values) {
        if (values.length < 2) {
            return values;
        }
        int[] left = mergeSort(Arrays.copyOfRange(values, 0, values.length / 2));
        int[] right = mergeSort(Arrays.copyOfRange(values, values.length / 2, values.length));
        for (int i = 0, l = 0, r = 0; i < values.length; i++) {
            values[i] = r == right.length || l < left.length && left[l] <= right[r] ? left[l++] : right[r++];
        }
        return values;
    }

    public static void main(String[] args) {
        Random random = new Random(6);
        for (int i = 0; i < SIZE; i++) {
            int[] values = random.ints(20_000, 1, 1000).toArray();
            int distance = editDistance(Arrays.toString(Arrays.copyOf(values, 60)),
                    Arrays.toString(Arrays.copyOfRange(values, 5, 70)));
            System.out.println(distance + " " + knapsack(Arrays.copyOf(values, 100), 3000) + " "
                    + Arrays.hashCode(mergeSort(values)));
        }
    }
}
