// trace: no
// stress: 3001
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** Ranges of primitive arrays are filled, sorted and searched, with duplicates, both zeroes, NaNs and wrong bounds. */
public class SortedArrays {
    static Object element(Class<?> type, int spread) {
        long bits = Trials.RANDOM.nextLong() >> spread;
        double real = spread == 62 ? Trials.oneOf(0.0, -0.0, -1.5, Double.NEGATIVE_INFINITY) : spread == 61 && bits == 0 ? Double.NaN : bits / 7.0;
        return switch (type.getName()) {
            case "byte" -> Byte.valueOf((byte) bits);
            case "char" -> Character.valueOf((char) bits);
            case "short" -> Short.valueOf((short) bits);
            case "int" -> Integer.valueOf((int) bits);
            case "long" -> Long.valueOf(bits);
            case "float" -> Float.valueOf((float) real);
            default -> Double.valueOf(real);
        };
    }

    static Object sortAndSearch(Class<?> type, int length, int from, int to) throws Exception {
        int spread = Trials.oneOf(0, 50, 58, 61, 62);
        Object array = Array.newInstance(type, length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, element(type, spread));
        }
        var fill = Arrays.class.getMethod("fill", array.getClass(), int.class, int.class, type);
        fill.invoke(null, array, from, Math.min(to, from + Trials.length(100)), element(type, spread));
        var search = Arrays.class.getMethod("binarySearch", array.getClass(), int.class, int.class, type);
        Object beforeSorting = search.invoke(null, array, from, to, element(type, spread));
        Arrays.class.getMethod(Trials.oneOf("sort", "parallelSort"), array.getClass(), int.class, int.class).invoke(null, array, from, to);
        return Trials.all(array, beforeSorting, search.invoke(null, array, from, to, element(type, spread)));
    }

    public static void main(String[] args) {
        for (Class<?> type : List.of(byte.class, char.class, short.class, int.class, long.class, float.class, double.class)) {
            Trials.run(type.getName(), 120, () -> {
                int length = Trials.length(2000);
                return sortAndSearch(type, length, Trials.index(length / 4), length - Trials.index(length / 4));
            });
            Trials.run("many " + type, 1, () -> sortAndSearch(type, 140_000, 3, 139_990));
        }
    }
}
