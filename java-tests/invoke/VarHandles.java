import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Var handles on fields, statics, arrays and byte views, in each access mode. */
public class VarHandles {
    static long shared;
    final int fixed = 1;
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    String text;

    static void everyMode(String name, Class<?> type, Object first, Object second) throws Throwable {
        VarHandle handle = MethodHandles.lookup().findVarHandle(VarHandles.class, name, type);
        VarHandles o = new VarHandles();
        handle.setRelease(o, first);
        Show.line(name, handle.getAcquire(o), handle.compareAndSet(o, second, first),
                handle.compareAndExchange(o, first, second), handle.getAndSet(o, first));
        Show.value("  add", () -> List.of(handle.getAndAdd(o, second), handle.getVolatile(o)));
        Show.value("  xor", () -> List.of(handle.getAndBitwiseXor(o, second), handle.getOpaque(o)));
    }

    public static void main(String[] args) throws Throwable {
        everyMode("z", boolean.class, true, false);
        everyMode("b", byte.class, (byte) 100, (byte) 101);
        everyMode("c", char.class, 'a', '\u0001');
        everyMode("s", short.class, (short) -1, (short) -32768);
        everyMode("i", int.class, 1, -2);
        everyMode("j", long.class, 1L << 40, -3L);
        everyMode("f", float.class, Float.NaN, 1f);
        everyMode("d", double.class, -0d, 0d);
        everyMode("text", String.class, "first", "second");
        VarHandle statics = MethodHandles.lookup().findStaticVarHandle(VarHandles.class, "shared", long.class);
        for (int n = 0; n < 2000; n++) {
            long seen;
            do {
                seen = (long) statics.get();
            } while (!statics.weakCompareAndSet(seen, seen + n));
        }
        VarHandle.fullFence();
        Show.line("static", shared, statics.toMethodHandle(VarHandle.AccessMode.GET_AND_ADD).invoke(1),
                statics.varType());
        VarHandle elements = MethodHandles.arrayElementVarHandle(Object[].class);
        Show.thrownClass("store check", () -> elements.setVolatile(new String[1], 0, 1));
        Show.value("bounds", () -> elements.get(args, 0));
        Show.thrownClass("wrong type", () -> statics.set("text"));
        Show.thrownClass("exact", () -> statics.withInvokeExactBehavior().set(1));
        Show.thrownClass("final", () -> MethodHandles.lookup().findVarHandle(VarHandles.class, "fixed", int.class)
                .set(new VarHandles(), 2));
        byte[] bytes = new byte[11];
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).set(bytes, 3, 0x0102030405060708L);
        Show.line("views", bytes, MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN)
                .get(ByteBuffer.wrap(bytes), 5));
    }
}
