/** Fields of every width side by side, inherited and hidden, and compound assignments that narrow. */
public class Fields {
    static boolean sz;
    static byte sb;
    static char sc;
    static short ss;
    static int si;
    static long sj;
    static float sf;
    static double sd;
    static Object so;
    static volatile long sharedLong;

    static class Base {
        byte b;
        long j;
        boolean z;
        Object o;
        int hidden = 1;
        static int inherited = 3;
    }

    static class Derived extends Base {
        char c;
        double d;
        short s;
        float f;
        int hidden = 2;
        volatile byte vb;
        volatile char vc;
        volatile double vd;
        volatile Object vo;

        void show() {
            Show.line("instance", z, b, (int) c, s, j, f, d, o, vb, (int) vc, vd, vo, hidden, super.hidden);
        }
    }

    static byte narrowByte(int value) {
        return (byte) value;
    }

    static char narrowChar(int value) {
        return (char) value;
    }

    static short narrowShort(int value) {
        return (short) value;
    }

    static void showStatics() {
        Show.line("static", sz, sb, (int) sc, ss, si, sj, sf, sd, so, sharedLong, Derived.inherited);
    }

    public static void main(String[] args) {
        Derived x = new Derived();
        x.show();
        showStatics();
        for (int value : new int[] {-1, 0x80, 0x8000, 0x12345678}) {
            sz = x.z = value < 0;
            sb = x.b = x.vb = narrowByte(value);
            sc = x.c = x.vc = narrowChar(value);
            ss = x.s = narrowShort(value);
            si = ((Base) x).hidden = value;
            sj = x.j = sharedLong = (long) value << 20;
            sf = x.f = value / 3f;
            sd = x.d = x.vd = value / 7d;
            so = x.o = x.vo = Integer.toHexString(value);
            x.show();
            showStatics();
            Show.line("compound", x.b += 100, (int) x.c--, x.s *= 129, x.b >>>= 1, sb++, (int) ++sc, ss <<= 9,
                    x.z ^= true);
            Derived.inherited++;
            x.show();
        }
    }
}
