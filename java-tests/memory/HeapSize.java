// options: -Xms8m -Xmx400m
// trace: no

/** The heap grows for large arrays and shrinks after they die. */
public class HeapSize {
    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        long initial = runtime.totalMemory();
        Show.line("limits", runtime.maxMemory() > 350 << 20, runtime.maxMemory() <= 400 << 20,
                runtime.freeMemory() <= initial);
        long[] large = new long[20_000_000];
        Object[] references = new Object[2_000_000];
        large[large.length - 1] = 7;
        references[references.length - 1] = new int[] {8};
        System.gc();
        long grown = runtime.totalMemory();
        Show.line("grown", grown > initial, grown - runtime.freeMemory() > 160_000_000, large[large.length - 1],
                references[references.length - 1]);
        large = null;
        references = null;
        Show.line("shrunk", Threads.collectUntil(() -> runtime.totalMemory() < grown / 2));
    }
}
