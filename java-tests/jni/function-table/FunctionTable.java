// options: -Djava.library.path={classes}

import java.io.IOException;
import java.nio.ByteBuffer;

/** Calls every function of the JNI table. The C side reports what it sees through {@link #report}. */
@SuppressWarnings("restricted")
public class FunctionTable {
    static class Base {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj; static float sf; static double sd; static Object sl;

        Base() {}

        Base(byte b, float f, long j, double d, Object l) {
            this.b = b;
            this.f = f;
            this.j = j;
            this.d = d;
            this.l = l;
        }

        boolean z(byte b, float f, long j, double d, Object l) { return b < 0; }
        byte b(byte b, float f, long j, double d, Object l) { return b; }
        char c(byte b, float f, long j, double d, Object l) { return (char) b; }
        short s(byte b, float f, long j, double d, Object l) { return (short) (b * 300); }
        int i(byte b, float f, long j, double d, Object l) { return l.hashCode(); }
        long j(byte b, float f, long j, double d, Object l) { return j; }
        float f(byte b, float f, long j, double d, Object l) { return f; }
        double d(byte b, float f, long j, double d, Object l) { return d; }
        Object l(byte b, float f, long j, double d, Object l) { return l; }
        void v(byte b, float f, long j, double d, Object l) { Show.line("Base.v", b, f, j, d, l); }

        static boolean sz(byte b, float f, long j, double d, Object l) { return b > 0; }
        static byte sb(byte b, float f, long j, double d, Object l) { return b; }
        static char sc(byte b, float f, long j, double d, Object l) { return (char) b; }
        static short ss(byte b, float f, long j, double d, Object l) { return b; }
        static int si(byte b, float f, long j, double d, Object l) { return b; }
        static long sj(byte b, float f, long j, double d, Object l) { return -j; }
        static float sf(byte b, float f, long j, double d, Object l) { return -f; }
        static double sd(byte b, float f, long j, double d, Object l) { return -d; }
        static Object sl(byte b, float f, long j, double d, Object l) { return l; }
        static void sv(byte b, float f, long j, double d, Object l) { Show.line("Base.sv", b, f, j, d, l); }

        @Override
        public String toString() {
            return Show.text(new Object[] {z, b, (int) c, s, i, j, f, d, l, sz, sb, (int) sc, ss, si, sj, sf, sd, sl});
        }
    }

    static class Derived extends Base {
        @Override int i(byte b, float f, long j, double d, Object l) { return -1; }
        @Override Object l(byte b, float f, long j, double d, Object l) { return "overridden"; }
        @Override void v(byte b, float f, long j, double d, Object l) { Show.line("Derived.v"); }
    }

    static class Defined {}

    static void report(String label, Object value) {
        Show.line(label, value instanceof String text && !text.chars().allMatch(c -> c > 0 && c < 128) ? text.chars()
                .boxed().toList() : value);
    }

    static native void calls(Class<?> base, Base receiver);
    static native void fields(Class<?> base, Base receiver);
    static native void arrays();
    static native void strings(String text);
    static native void classes(Class<?> base, ClassLoader loader, byte[] defined);
    static native void references(Object object);
    static native void exceptions(Throwable throwable);
    static native void monitorsAndBuffers(Object lock, ByteBuffer direct);

    public static void main(String[] args) {
        System.loadLibrary("table");
        calls(Base.class, new Derived());
        fields(Base.class, new Derived());
        arrays();
        strings("plain text");
        strings("a\0\u00e9\u20ac\ud83d\ude00\ud800z");
        classes(Base.class, new BytesLoader("native"), BytesLoader.bytesOf("FunctionTable$Defined"));
        references(new int[] {1});
        Show.trace(Show.caught(() -> exceptions(new IOException("from Java"))));
        monitorsAndBuffers(new Object(), ByteBuffer.allocateDirect(8).put(0, (byte) 9));
    }
}
