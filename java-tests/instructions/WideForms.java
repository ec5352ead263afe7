/** More than 256 local slots and constants, and a method too long for 16-bit jumps. */
public class WideForms {
    static long total;

    static void wideLocals(long seed) {
        long
            a0 = 0, a1 = 1, a2 = 2, a3 = 3, a4 = 4, a5 = 5, a6 = 6, a7 = 7, a8 = 8, a9 = 9,
            a10 = 10, a11 = 11, a12 = 12, a13 = 13, a14 = 14, a15 = 15, a16 = 16, a17 = 17, a18 = 18, a19 = 19,
            a20 = 20, a21 = 21, a22 = 22, a23 = 23, a24 = 24, a25 = 25, a26 = 26, a27 = 27, a28 = 28, a29 = 29,
            a30 = 30, a31 = 31, a32 = 32, a33 = 33, a34 = 34, a35 = 35, a36 = 36, a37 = 37, a38 = 38, a39 = 39,
            a40 = 40, a41 = 41, a42 = 42, a43 = 43, a44 = 44, a45 = 45, a46 = 46, a47 = 47, a48 = 48, a49 = 49,
            a50 = 50, a51 = 51, a52 = 52, a53 = 53, a54 = 54, a55 = 55, a56 = 56, a57 = 57, a58 = 58, a59 = 59,
            a60 = 60, a61 = 61, a62 = 62, a63 = 63, a64 = 64, a65 = 65, a66 = 66, a67 = 67, a68 = 68, a69 = 69,
            a70 = 70, a71 = 71, a72 = 72, a73 = 73, a74 = 74, a75 = 75, a76 = 76, a77 = 77, a78 = 78, a79 = 79,
            a80 = 80, a81 = 81, a82 = 82, a83 = 83, a84 = 84, a85 = 85, a86 = 86, a87 = 87, a88 = 88, a89 = 89,
            a90 = 90, a91 = 91, a92 = 92, a93 = 93, a94 = 94, a95 = 95, a96 = 96, a97 = 97, a98 = 98, a99 = 99,
            a100 = 100, a101 = 101, a102 = 102, a103 = 103, a104 = 104, a105 = 105, a106 = 106, a107 = 107, a108 = 108,
            a109 = 109,
            a110 = 110, a111 = 111, a112 = 112, a113 = 113, a114 = 114, a115 = 115, a116 = 116, a117 = 117, a118 = 118,
            a119 = 119,
            a120 = 120, a121 = 121, a122 = 122, a123 = 123, a124 = 124, a125 = 125, a126 = 126, a127 = 127;
        int i = (int) seed;
        long j = seed << 40;
        float f = seed / 2f;
        double d = seed / 4d;
        Object o = new StringBuilder("wide");
        i++;
        i -= 1000;
        System.gc();
        Show.line("wide", i, j + a127, f, d, o, a0, a64);
    }

    static void farConstants() {
        // The longs above fill the first 256 entries of the constant pool.
        Show.line("ldc_w", 123456789, 1.25f, "far", Void.class);
    }

    /** javac copies a finally block for each way out of its try, so this doubles nine times. */
    static void farJumps(int turns) {
        for (int i = 0; i < turns; i++) {
            try { total += 1; } finally {
            try { total += 2; } finally {
            try { total += 3; } finally {
            try { total += 4; } finally {
            try { total += 5; } finally {
            try { total += 6; } finally {
            try { total += 7; } finally {
            try { total += 8; } finally {
            try { total += 9; } finally {
                total = total * 31 + i;
                total = total * 37 + (total >>> 7) + (total >>> 11) + (total >>> 13) + (total >>> 17) + (total >>> 19);
            }}}}}}}}}
        }
    }

    public static void main(String[] args) {
        wideLocals(7);
        farConstants();
        farJumps(3);
        Show.line("goto_w", total);
    }
}
