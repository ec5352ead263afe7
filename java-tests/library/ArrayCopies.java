import java.util.Arrays;

/** System.arraycopy and the Arrays methods that VMs replace with intrinsics. */
public class ArrayCopies {
    static void copy(Object from, int start, Object to, int at, int count) {
        Show.value("arraycopy", () -> {
            System.arraycopy(from, start, to, at, count);
            return to;
        });
    }

    public static void main(String[] args) {
        for (int[] move : new int[][] {{0, 1, 4}, {1, 0, 4}, {2, 2, 3}, {5, 5, 0}, {6, 0, 0}, {-1, 0, 1}, {0, -1, 1},
                {0, 0, -1}, {0, 3, 3},
                {1, 1, Integer.MAX_VALUE}}) {
            Object[] arrays = {
                new boolean[] {true, false, true, true, false}, new byte[] {1, 2, 3, 4, 5}, "abcde".toCharArray(),
                new short[] {1, 2, 3, 4, 5},
                new int[] {1, 2, 3, 4, 5}, new long[] {1, 2, 3, 4, 5}, new float[] {1, 2, 3, 4, 5},
                new double[] {1, 2, 3, 4, 5}, "a b c d e".split(" ")
            };
            for (Object array : arrays) {
                copy(array, move[0], array, move[1], move[2]);
            }
        }
        copy("text", 0, new int[1], 0, 0);
        copy(new int[1], 0, "text", 0, 0);
        copy(new int[1], 0, new long[1], 0, 0);
        copy(new byte[1], 0, new boolean[1], 0, 1);
        copy(new int[1], 0, new Object[1], 0, 1);
        copy(new Object[1], 0, new int[1], 0, 1);
        copy(new int[1], 0, null, 0, 0);
        copy(new Integer[] {null}, 0, new String[1], 0, 1);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        copy(new int[][] {{1}}, 0, new Cloneable[1], 0, 1);
        String[] partial = new String[4];
        copy(new Object[] {"a", null, 3, "d"}, 0, partial, 0, 4);
        Show.line("copied up to the fault", (Object) partial);
        Show.value("copyOf", () -> Arrays.copyOf(new Object[] {"a"}, 2, String[].class).getClass());
        Show.value("copyOf", () -> Arrays.copyOf(new Object[] {1}, 2, String[].class));
        Show.value("copyOf", () -> Arrays.copyOf(partial, -1));
        Show.value("copyOfRange", () -> Arrays.copyOfRange(partial, 3, 6));
        Show.value("copyOfRange", () -> Arrays.copyOfRange(partial, 5, 6));
        Show.thrown("fill", () -> Arrays.fill(partial, 1));
        Show.thrown("fill", () -> Arrays.fill(new int[2], 1, 3, 0));
        for (int length : new int[] {0, 1, 7, 8, 9, 33}) {
            byte[] bytes = new byte[length];
            char[] chars = new char[length];
            long[] longs = new long[length];
            Arrays.fill(bytes, (byte) -3);
            Arrays.fill(chars, '\uff01');
            Arrays.fill(longs, length / 2, length, -5L << 32);
            byte[] changed = bytes.clone();
            Arrays.fill(changed, length * 7 / 8, length, (byte) 1);
            Show.line("bulk", Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(longs),
                    Arrays.equals(bytes, changed), Arrays.mismatch(bytes, changed), Arrays.compare(bytes, changed),
                    Arrays.compareUnsigned(bytes, changed), Arrays.mismatch(longs, new long[length]),
                    Arrays.equals(chars, chars.clone()));
        }
        double[] reals = {Double.NaN, 0d, -0d, -1};
        Arrays.sort(reals);
        Show.line("doubles", reals, Arrays.equals(reals, reals.clone()),
                Arrays.equals(new float[] {0f}, new float[] {-0f}));
    }
}
