import java.util.Arrays;
import java.util.Random;

/** Dynamic programming: aligning two genes, packing a knapsack, and ordering a chain of matrices. */
public class Planner {
    static final int ROUNDS = 19;
    static final int GAP_OPEN = 5;
    static final int GAP_EXTEND = 1;

    record Item(int weight, long value) {}

    /** The best local alignment, with gaps that cost more to open than to extend. */
    static int align(String one, String other) {
        int[][] score = new int[one.length() + 1][other.length() + 1];
        int[] gapAbove = new int[other.length() + 1];
        int best = 0;
        for (int i = 1; i <= one.length(); i++) {
            int gapLeft = 0;
            for (int j = 1; j <= other.length(); j++) {
                gapAbove[j] = Math.max(gapAbove[j] - GAP_EXTEND, score[i - 1][j] - GAP_OPEN);
                gapLeft = Math.max(gapLeft - GAP_EXTEND, score[i][j - 1] - GAP_OPEN);
                int diagonal = score[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 2 : -3);
                score[i][j] = Math.max(Math.max(0, diagonal), Math.max(gapAbove[j], gapLeft));
                best = Math.max(best, score[i][j]);
            }
        }
        return best;
    }

    static long pack(Item[] items, int capacity) {
        long[] best = new long[capacity + 1];
        for (Item item : items) {
            for (int room = capacity; room >= item.weight(); room--) {
                long with = best[room - item.weight()] + item.value();
                if (with > best[room]) {
                    best[room] = with;
                }
            }
        }
        return best[capacity];
    }

    static long multiplications(int[] sizes, int first, int last, long[][] known) {
        if (first == last) {
            return 0;
        }
        if (known[first][last] == 0) {
            long least = Long.MAX_VALUE;
            for (int split = first; split < last; split++) {
                long parts = multiplications(sizes, first, split, known) + multiplications(sizes, split + 1, last, known);
                least = Math.min(least, parts + (long) sizes[first] * sizes[split + 1] * sizes[last + 1]);
            }
            known[first][last] = least;
        }
        return known[first][last];
    }

    static String gene(Random random, int length) {
        StringBuilder bases = new StringBuilder();
        while (bases.length() < length) {
            bases.append("ACGT".charAt(random.nextInt(4)));
        }
        return bases.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(10);
        long total = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String shared = gene(random, 300);
            total += align(gene(random, 900) + shared, shared + gene(random, 900));
            Item[] items = new Item[300];
            Arrays.setAll(items, i -> new Item(1 + random.nextInt(400), random.nextInt(10_000)));
            total += pack(items, 20_000);
            int[] sizes = random.ints(201, 2, 100).toArray();
            total += multiplications(sizes, 0, sizes.length - 2, new long[sizes.length][sizes.length]);
        }
        System.out.println(total);
    }
}
