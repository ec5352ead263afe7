// options: -Xmx16m
// stress: 199999
// trace: no

import java.lang.reflect.Array;
import java.util.function.Function;

/** OutOfMemoryError is catchable again and again, on any thread, and the program goes on. */
public class OutOfMemory {
    static void fill(Function<Object, Object> link) {
        Object chain = null;
        while (true) {
            chain = link.apply(chain);
        }
    }

    record Link(Object next, long a, long b, long c, long d) {}

    public static void main(String[] args) throws Exception {
        Object[] large = new Object[10_000];
        for (int round = 0; round < 2; round++) {
            Show.thrown("objects", () -> fill(chain -> new Link(chain, 1, 2, 3, 4)));
            Show.thrown("arrays", () -> fill(chain -> new Object[] {chain, new long[1000]}));
            Show.thrown("clones", () -> fill(chain -> new Object[] {chain, large.clone()}));
            Show.value("one array", () -> new byte[100 << 20]);
            Show.value("size overflows 32 bits", () -> new long[1 << 30]);
            Show.value("past the VM's limit", () -> new int[Integer.MAX_VALUE]);
            Show.value("dimensions", () -> new int[3000][3000]);
            Show.value("reflection", () -> Array.newInstance(String.class, 1 << 28));
            Show.thrown("doubling string", () -> fill(text -> "" + text + text));
            Threads.start("other", () -> Show.thrown("thread",
                    () -> fill(chain -> new Object[] {chain, new byte[50_000]}))).join();
        }
        Show.line("goes on", new byte[4 << 20].length);
    }
}
