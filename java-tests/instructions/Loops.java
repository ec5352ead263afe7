/** Loop shapes that an interpreter fuses: overflowing counters, changing bounds, labels, and reference tests. */
public class Loops {
    public static void main(String[] args) {
        int turns = 0;
        for (int i = Integer.MAX_VALUE - 2; i > 0; i++) {
            turns++;
        }
        for (int i = Integer.MIN_VALUE + 3; i < 0; i -= 2) {
            turns += 10;
        }
        Show.line("overflow", turns);
        int limit = 20;
        int last;
        for (last = 0; last < limit; last += 3) {
            limit--;
        }
        Show.line("moving bound", last, limit);
        int[] array = new int[9];
        for (last = 0; last < array.length; last++) {
            array = new int[array.length - 1];
        }
        Show.line("moving array", last, array.length);
        long sum = 0;
        outer:
        for (int i = 0; ; i++) {
            int j = i;
            do {
                if (j % 5 == 4) {
                    continue outer;
                }
                if (i > 12) {
                    break outer;
                }
                sum = sum * 3 + j;
            } while (j-- > 0);
        }
        Show.line("labels", sum);
        for (byte b = 120; b > 0; b += 3) {
            sum += b;
        }
        for (long l = 1; l != 0; l <<= 7) {
            sum ^= l;
        }
        for (double d = 1; d < 100; d *= 2.5) {
            sum += (long) d;
        }
        Show.line("other counters", sum);
        Object[] objects = {null, args, "x"};
        for (Object a : objects) {
            for (Object b : objects) {
                Show.line("references", a == b, a != b, a == null, b != null, a != null && b == null || a == b);
            }
        }
    }
}
