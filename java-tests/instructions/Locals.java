/** The short load and store forms of each type in each of the first four slots, and slots that change type. */
public class Locals {
    static int ints(int a, int b, int c, int d, int e) {
        a += b; b *= c; c -= d; d ^= e; e = a;
        return a + b + c + d + e;
    }

    static float floats(float a, float b, float c, float d, float e) {
        a += b; b *= c; c -= d; d /= e; e = a;
        return a + b + c + d + e;
    }

    static long evenLongs(long a, long b, long c) {
        a += b; b *= c; c = a;
        return a + b + c;
    }

    static long oddLongs(int pad, long a, long b) {
        a += b; b *= pad;
        return a - b;
    }

    static double evenDoubles(double a, double b, double c) {
        a += b; b *= c; c = a;
        return a + b + c;
    }

    static double oddDoubles(int pad, double a, double b) {
        a += b; b *= pad;
        return a - b;
    }

    static String references(String a, String b, String c, String d, String e) {
        a = a.concat(b); b = c; c = d; d = e; e = a;
        return String.join(",", a, b, c, d, e);
    }

    static void reuse(int turn) {
        if (turn % 2 == 0) {
            long bits = 0x7fff_0008_0000_1000L + turn;
            System.gc();
            Show.line("long", bits);
        } else {
            Object first = new int[] {turn};
            Object second = new StringBuilder("kept");
            System.gc();
            Show.line("references", first, second);
        }
        System.gc();
    }

    public static void main(String[] args) {
        Show.line("forms", ints(1, 2, 3, 4, 5), floats(1, 2, 3, 4, 5), evenLongs(1L << 33, 2, 3),
                oddLongs(3, 1L << 34, 5));
        Show.line("forms", evenDoubles(0.5, 2, 3), oddDoubles(3, 0.25, 5), references("a", "b", "c", "d", "e"));
        reuse(0);
        reuse(1);
    }
}
