/** Table and lookup switches at each alignment and at the ends of the int range. */
public class Switches {
    static int padded0(int k) {
        k = -k;
        switch (k) { case -1: return 1; case 0: return 2; case 1: return 3; case 3: return 4; default: return 0; }
    }

    static int padded1(int k) {
        switch (-k) { case -1: return 1; case 0: return 2; case 1: return 3; case 3: return 4; default: return 0; }
    }

    static int padded2(int k) {
        switch (k) { case -1: return 1; case 0: return 2; case 1: return 3; case 3: return 4; default: return 0; }
    }

    static int padded3(int k) {
        switch (k + 1) { case -1: return 1; case 0: return 2; case 1: return 3; case 3: return 4; default: return 0; }
    }

    static int lookups(int k) {
        int r = 0;
        switch (k) { case Integer.MIN_VALUE: r += 1; break; case -1000: r += 2; break; case Integer.MAX_VALUE: r += 3; break; default: }
        switch (-k) { case 1: r += 10; break; case 1000: r += 20; break; default: }
        switch (k + 1) { case 1: r += 100; break; case 1001: r += 120; break; default: }
        switch (k + 9) { case 11: r -= 5; break; case 1009: r -= 7; break; default: }
        switch (k) { default: r *= 2; }
        return r;
    }

    static int ends(int k) {
        switch (k) {
            case Integer.MAX_VALUE - 2: return 1;
            case Integer.MAX_VALUE - 1: return 2;
            case Integer.MAX_VALUE: return 3;
            default:
        }
        switch (k) {
            case Integer.MIN_VALUE: return 4;
            case Integer.MIN_VALUE + 1: return 5;
            case Integer.MIN_VALUE + 2: return 6;
            default: return 0;
        }
    }

    @SuppressWarnings("fallthrough")
    static int fallsThrough(int k) {
        int r = 0;
        switch ((byte) k) {
            case 0: r += 1;
            default: r += 10;
            case 1: r += 100; break;
            case 2: r += 1000;
        }
        return r;
    }

    public static void main(String[] args) {
        for (int k : new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 2, -1000, -3, -2, -1, 0, 1, 2, 3, 4, 1000,
                Integer.MAX_VALUE}) {
            Show.line("switch", k, padded0(k), padded1(k), padded2(k), padded3(k), lookups(k), ends(k),
                    fallsThrough(k));
        }
    }
}
