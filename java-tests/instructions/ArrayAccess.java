/** Arrays of every type: defaults, stores, bounds, and the order of the checks. */
public class ArrayAccess {
    static Object access(int kind, int index) {
        return switch (kind) {
            case 0 -> { boolean[] a = new boolean[3]; a[index] = !a[1]; yield a; }
            case 1 -> { byte[] a = new byte[3]; a[index] = (byte) 0x80; a[1] = (byte) (a[index] >> 4); yield a; }
            case 2 -> { char[] a = new char[3]; a[index] = 0xffff; yield new int[] {a[0], a[1], a[2]}; }
            case 3 -> { short[] a = new short[3]; a[index] = -2; a[1] = (short) (a[index] >> 12); yield a; }
            case 4 -> { int[] a = new int[3]; a[1] = a[index] - 1; yield a; }
            case 5 -> { long[] a = new long[3]; a[index] = Long.MIN_VALUE + a[1]; yield a; }
            case 6 -> { float[] a = new float[3]; a[index] -= 1.5f; yield a; }
            case 7 -> { double[] a = new double[3]; a[index] = -a[1]; yield a; }
            default -> { String[] a = new String[3]; a[index] = String.valueOf(a[1]); yield a; }
        };
    }

    static void store(Object[] array, int index, Object value) {
        try {
            array[index] = value;
            Show.line("aastore", "stored");
        } catch (RuntimeException e) {
            Show.line("aastore", e);
        }
    }

    static void allocate(int a, int b, int c) {
        for (int shape = 0; shape < 5; shape++) {
            try {
                Object array = switch (shape) {
                    case 0 -> new long[a];
                    case 1 -> new String[b][];
                    case 2 -> new byte[a][b][];
                    case 3 -> new double[a][b][c];
                    default -> new Object[a][b][c][][];
                };
                Show.line(array.getClass().getName(), array);
            } catch (NegativeArraySizeException e) {
                Show.line("allocate", a, b, c, e);
            }
        }
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 9; kind++) {
            for (int index : new int[] {0, 2, 3, -1, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
                try {
                    Show.line("access", access(kind, index));
                } catch (ArrayIndexOutOfBoundsException e) {
                    Show.line("access", e);
                }
            }
        }
        Object[][] arrays = {new Object[1], new Number[1], new Comparable<?>[1], new int[1][], new Object[1][],
                new Cloneable[1], new String[0], null};
        for (Object[] array : arrays) {
            for (Object value : new Object[] {null, 1, "s", new int[0], new long[0], new String[0][0]}) {
                store(array, 0, value);
            }
        }
        allocate(2, 1, 2);
        allocate(0, 3, 1);
        allocate(2, 0, 3);
        allocate(-1, 2, 2);
        allocate(0, -2, 1);
        allocate(1, 0, -3);
        int[][] original = {{1}, {2, 3}};
        int[][] copy = original.clone();
        copy[0][0] = 9;
        copy[1] = null;
        Show.line("clone", original, copy, copy.getClass(), new char[] {'a', 'b'}.clone(), new long[] {-1}.clone());
    }
}
