// javac: -g -XDignore.symbol.file --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED

import java.io.IOException;
import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;

/** Unsafe on fields, arrays and native memory. Offsets themselves are the VM's choice. */
public class UnsafeAccess {
    static final Unsafe U = Unsafe.getUnsafe();

    static class Holder {
        static long shared = 5;
        byte b = 1;
        short s = 2;
        int i = 3;
        double d = 4;
        Object o = "initial";
    }

    static class Lazy {
        static {
            Show.line("initialised");
        }
    }

    static long offset(String name) {
        return U.objectFieldOffset(Holder.class, name);
    }

    public static void main(String[] args) throws Exception {
        Holder h = (Holder) U.allocateInstance(Holder.class);
        Show.line("no constructor ran", h.i, h.o);
        U.putByte(h, offset("b"), (byte) -1);
        U.putDoubleVolatile(h, offset("d"), 2.5);
        U.putReferenceRelease(h, offset("o"), "put");
        Show.line("atomics", U.compareAndSetInt(h, offset("i"), 1, 2), U.compareAndExchangeInt(h, offset("i"), 0, 9),
                U.getAndAddShort(h, offset("s"), (short) -3), U.getAndSetReference(h, offset("o"), "set"),
                U.compareAndSetDouble(h, offset("d"), 2.5, -0d), U.getAndBitwiseXorByte(h, offset("b"), (byte) 3));
        Show.line("fields", h.b, h.s, h.i, h.d, h.o);
        Field shared = Holder.class.getDeclaredField("shared");
        Show.line("static", U.getAndAddLong(U.staticFieldBase(shared), U.staticFieldOffset(shared), 1L << 40),
                Holder.shared);

        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        long base = U.arrayBaseOffset(byte[].class);
        String[] texts = {"a", "b"};
        Show.line("arrays", U.getLongUnaligned(bytes, base + 1), U.getIntUnaligned(bytes, base + 3, true),
                U.arrayIndexScale(long[].class), U.getReference(texts, U.arrayBaseOffset(String[].class)
                + (long) U.arrayIndexScale(String[].class)));
        long address = U.allocateMemory(16);
        U.setMemory(address, 16, (byte) 7);
        U.copyMemory(bytes, base, null, address + 2, 4);
        address = U.reallocateMemory(address, 4096);
        U.copySwapMemory(null, address, bytes, base, 8, 4);
        Show.line("native", U.getLong(address), bytes, U.addressSize(), Integer.bitCount(U.pageSize()));
        U.freeMemory(address);
        Show.thrownClass("too much", () -> U.allocateMemory(1L << 60));

        Show.line("before", U.shouldBeInitialized(Lazy.class));
        U.ensureClassInitialized(Lazy.class);
        Show.line("after", U.shouldBeInitialized(Lazy.class));
        Show.value("abstract", () -> U.allocateInstance(Number.class));
        Show.thrown("throw", () -> U.throwException(new IOException("undeclared")));
        Show.thrownClass("missing field", () -> offset("missing"));

        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Show.line("sun.misc", field.getType().getMethod("getInt", Object.class, long.class).invoke(field.get(null), h,
                offset("i")));
    }
}
