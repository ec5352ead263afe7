// jdk: 21
// options: -Xint
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntConsumer;

/**
 * Each way to touch a mapped file past its end throws InternalError, in cold and in hot code, and the VM goes on.
 * The HotSpot of JDK 17 delivers the error too late to compare with.
 */
public class ShortenedMapping {
    static final int KEPT = 1 << 16;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    static boolean faults(IntConsumer access, int index) throws InterruptedException {
        try {
            access.accept(index);
            // HotSpot may deliver the error a little later.
            Thread.sleep(1);
            return false;
        } catch (InternalError error) {
            return true;
        }
    }

    static void check(String name, IntConsumer access) throws InterruptedException {
        boolean cold = faults(access, 2 * KEPT);
        for (int turn = 0; turn < 1000; turn++) access.accept(turn * 8);
        System.out.println(name + ": " + cold + " " + faults(access, 2 * KEPT) + " " + faults(access, 0));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 4 * KEPT);
            file.truncate(KEPT);
            check("get", mapped::get);
            check("getChar", at -> mapped.getChar(at + 1));
            check("getShort", mapped::getShort);
            check("getInt", at -> mapped.getInt(at + 1));
            check("getDouble", mapped::getDouble);
            check("put", at -> mapped.put(at, (byte) 1));
            check("putChar", at -> mapped.putChar(at, 'c'));
            check("putFloat", at -> mapped.putFloat(at + 2, 1));
            check("putLong", at -> mapped.putLong(at, 1));
            check("setVolatile", at -> LONGS.setVolatile(mapped, at, 2L));
            check("getVolatile", at -> INTS.getVolatile(mapped, at));
            check("read a block", at -> mapped.get(at, new byte[300]));
            check("write a block", at -> mapped.put(at, new byte[300]));
            check("move a block", at -> mapped.put(at + 8, mapped, at, 300));
            check("swap a block", at -> mapped.slice(at, 400).asIntBuffer().get(new int[100]));
            check("mismatch", at -> mapped.slice(at, 8).mismatch(ByteBuffer.allocate(8)));
            System.out.println("across the end: " + faults(at -> mapped.getLong(at), KEPT - 4));
        }
    }
}
