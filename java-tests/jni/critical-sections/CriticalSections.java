// options: -Xmx32m -Djava.library.path={classes}
// trace: no
// threads: yes
// stress: 49999
import java.util.Arrays;

/** What C code holds stays good while other threads collect. */
public class CriticalSections {
    static volatile boolean done;
    static volatile Object garbage;

    /** Adds {@code from} to {@code to}, with both held in nested critical sections. */
    static native void add(int[] from, int[] to);

    /** Makes and drops {@code count} strings in one call, and returns the first, which it kept. */
    static native String churn(int count);

    /** Releases an array and looks up a class while an exception is pending. */
    static native void throwAndCleanUp(int[] array);

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Exception {
        System.loadLibrary("critical");
        Thread collector = new Thread(() -> {
            while (!done) {
                garbage = new byte[20_000];
            }
        });
        collector.start();
        long sum = 0;
        for (int round = 0; round < 400; round++) {
            int[] from = new int[5000];
            int[] to = new int[5000];
            Arrays.fill(from, round);
            add(from, to);
            sum += Arrays.hashCode(to);
        }
        Show.line("sums", sum);
        Show.line("kept", churn(100_000));
        done = true;
        collector.join();
        int[] array = {1};
        Show.thrown("pending", () -> throwAndCleanUp(array));
        Show.line("released", array[0]);
    }
}
