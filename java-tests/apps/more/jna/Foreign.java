import com.github.luben.zstd.Zstd;
import com.sun.jna.*;
import java.util.Arrays;

public class Foreign {
    public interface Order extends Callback {
        int invoke(Pointer left, Pointer right);
    }

    public interface Start extends Callback {
        Pointer invoke(Pointer argument);
    }

    public interface Libc extends Library {
        void qsort(int[] items, long count, long size, Order order);

        int snprintf(byte[] buffer, long size, String format, Object... arguments);

        int pthread_create(long[] thread, Pointer attributes, Start start, Pointer argument);

        int pthread_join(long thread, Pointer result);
    }

    static native double ldexp(double fraction, int exponent);

    public static void main(String[] args) {
        Libc libc = Native.load("c", Libc.class);
        int[] items = {5, -2, 9, 0};
        libc.qsort(items, items.length, 4, (left, right) -> left.getInt(0) - right.getInt(0));
        byte[] text = new byte[64];
        libc.snprintf(text, text.length, "%s %.2f", Arrays.toString(items), 2.5);
        System.out.println(Native.toString(text));
        long[] thread = {0};
        Start start = argument -> {
            System.out.println("attached as a daemon: " + Thread.currentThread().isDaemon());
            return argument;
        };
        libc.pthread_create(thread, null, start, null);
        libc.pthread_join(thread[0], null);
        java.lang.ref.Reference.reachabilityFence(start);
        Native.register("c");
        System.out.println(ldexp(0.75, 4));
        byte[] plain = "squeeze me ".repeat(100_000).getBytes();
        byte[] packed = Zstd.compress(plain);
        System.out.println(packed.length + " " + Arrays.equals(plain, Zstd.decompress(packed, plain.length)));
    }
}
