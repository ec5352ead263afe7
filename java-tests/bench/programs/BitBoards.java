/** Bit twiddling: a random-number generator, the game of life on rows of bits, a checksum and n queens. */
public class BitBoards {
    static final int SIZE = 50_000;

    private long state = 88172645463325252L;

    long nextRandom() {
        state ^= state << 13;
        state ^= state >>> 7;
        return state ^= state << 17;
    }

    static long[] generation(long[] rows) {
        long[] next = new long[rows.length];
        for (int y = 0; y < rows.length; y++) {
            long ones = 0;
            long twos = 0;
            long crowded = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    long neighbours = (dx | dy) == 0 ? 0 : Long.rotateLeft(rows[y + dy & rows.length - 1], dx);
                    crowded |= twos & ones & neighbours;
                    twos ^= ones & neighbours;
                    ones ^= neighbours;
                }
            }
            next[y] = twos & ~crowded & (ones | rows[y]);
        }
        return next;
    }

    static int queens(int all, int columns, int left, int right) {
        int solutions = columns == all ? 1 : 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int bit = free & -free;
            solutions += queens(all, columns | bit, (left | bit) << 1, (right | bit) >>> 1);
        }
        return solutions;
    }

    public static void main(String[] args) {
        BitBoards random = new BitBoards();
        long[] rows = new long[32];
        int checksum = -1;
        for (int i = 0; i < SIZE; i++) {
            rows[i & 31] ^= random.nextRandom() & random.nextRandom();
            rows = generation(rows);
            for (long row : rows) {
                checksum = checksum >>> 1 ^ 0xedb88320 & -(checksum & 1) ^ Long.bitCount(row) << Long.numberOfTrailingZeros(row);
            }
        }
        System.out.println(checksum + " " + queens((1 << 12) - 1, 0, 0, 0));
    }
}
