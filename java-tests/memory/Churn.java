// options: -Xmx32m
// trace: no

/** Allocates 10 GB in a 32 MB heap. */
public class Churn {
    public static void main(String[] args) {
        byte[][] recent = new byte[16][];
        long allocated = 0;
        long dirt = 0;
        for (int i = 0; allocated < 10L << 30; i++) {
            byte[] block = new byte[40_000 + i % 7 * 20_000];
            dirt += block[i % block.length] + block[block.length - 1];
            block[i % block.length] = block[block.length - 1] = 1;
            recent[i % recent.length] = block;
            allocated += block.length;
        }
        Show.line("allocated", allocated, dirt);
    }
}
