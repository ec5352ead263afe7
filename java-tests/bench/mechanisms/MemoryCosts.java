import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** One row for each kind of field, array, type check, allocation and write barrier. */
public class MemoryCosts {
    static class Cell implements Cloneable {
        int number;
        long wide;
        volatile int shared;
        Object reference;

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    }

    static class Heir extends Cell implements RandomAccess {}

    static int counter;
    static Object sink;

    public static void main(String[] args) throws Throwable {
        Cell c = new Cell();
        byte[] bytes = new byte[1024];
        int[] ints = new int[1024];
        double[] doubles = new double[1024];
        Cell[] cells = new Cell[1024];
        Object[] mixed = {c, new Heir(), "text", ints};
        Object heir = mixed[1];
        AtomicInteger atomic = new AtomicInteger();
        Field field = Cell.class.getDeclaredField("number");
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field);
        ByteBuffer direct = ByteBuffer.allocateDirect(1024);
        // Makes the objects above old, so that stores into them need the write barrier.
        System.gc();

        Rows rows = new Rows();
        rows.add("field-int", 15_000_000, n -> { for (int i = 0; i < n; i++) c.number += i; return c.number; });
        rows.add("field-long", 15_000_000, n -> { for (int i = 0; i < n; i++) c.wide += i; return c.wide; });
        rows.add("field-static", 15_000_000, n -> { for (int i = 0; i < n; i++) counter += i; return counter; });
        rows.add("field-volatile", 15_000_000, n -> { for (int i = 0; i < n; i++) c.shared += i; return c.shared; });
        rows.add("field-reflective", 80_000, n -> {
            for (int i = 0; i < n; i++) field.setInt(c, field.getInt(c) + i);
            return c.number;
        });
        rows.add("var-handle", 400_000, n -> {
            for (int i = 0; i < n; i++) handle.compareAndSet(c, (int) handle.getAcquire(c), i);
            return c.number;
        });
        rows.add("atomic", 1_500_000, n -> {
            for (int i = 0; i < n; i++) atomic.incrementAndGet();
            return atomic.get();
        });
        rows.add("direct-buffer", 300_000, n -> {
            for (int i = 0; i < n; i++) direct.putInt(i & 1020, direct.getInt(0) + i);
            return direct.getInt(0);
        });
        rows.add("array-byte", 15_000_000, n -> { for (int i = 0; i < n; i++) bytes[i & 1023]++; return bytes[0]; });
        rows.add("array-int", 20_000_000, n -> { for (int i = 0; i < n; i++) ints[i & 1023] += i; return ints[0]; });
        rows.add("array-double", 15_000_000, n -> {
            for (int i = 0; i < n; i++) doubles[i & 1023] += i;
            return (long) doubles[0];
        });
        rows.add("array-store-check", 10_000_000, n -> {
            for (int i = 0; i < n; i++) cells[i & 1023] = (Cell) mixed[i & 1];
            return n;
        });
        rows.add("array-copy", 4_000_000, n -> {
            for (int i = 0; i < n; i++) System.arraycopy(ints, 0, ints, 16, 16);
            return n;
        });
        rows.add("array-copy-references", 2_000_000, n -> {
            for (int i = 0; i < n; i++) System.arraycopy(mixed, 0, cells, i & 511, 2);
            return n;
        });
        rows.add("instanceof-class", 10_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) if (mixed[i & 3] instanceof Cell) x++;
            return x;
        });
        rows.add("instanceof-interface", 10_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) if (mixed[i & 3] instanceof Cloneable) x++;
            return x;
        });
        rows.add("checkcast", 15_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += ((Cell) heir).number + 1;
            return x;
        });
        rows.add("write-barrier", 15_000_000, n -> {
            Object young = new Object();
            for (int i = 0; i < n; i++) c.reference = young;
            return n;
        });
        rows.add("allocate-object", 4_000_000, n -> { for (int i = 0; i < n; i++) sink = new Cell(); return n; });
        rows.add("allocate-array", 3_000_000, n -> { for (int i = 0; i < n; i++) sink = new int[i & 15]; return n; });
        rows.add("allocate-large-array", 2000, n -> {
            for (int i = 0; i < n; i++) sink = new byte[100_000];
            return n;
        });
        rows.add("allocate-matrix", 800_000, n -> { for (int i = 0; i < n; i++) sink = new int[3][3]; return n; });
        rows.add("allocate-box", 2_000_000, n -> { for (int i = 0; i < n; i++) sink = i; return n; });
        rows.add("allocate-lambda", 1_000_000, n -> {
            for (int i = 0; i < n; i++) sink = (IntSupplier) () -> n;
            return n;
        });
        rows.add("allocate-clone", 1_500_000, n -> { for (int i = 0; i < n; i++) sink = c.copy(); return n; });
        rows.add("allocate-weak-reference", 2_000_000, n -> {
            for (int i = 0; i < n; i++) sink = new WeakReference<>(c);
            return n;
        });
        rows.add("identity-hash", 1_500_000, n -> {
            for (int i = 0; i < n; i++) counter ^= new Object().hashCode() ^ c.hashCode();
            return n;
        });
        rows.run(args);
    }
}
