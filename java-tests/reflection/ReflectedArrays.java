import java.lang.reflect.Array;
import java.util.List;

/** java.lang.reflect.Array: widening, and each way to misuse it. */
public class ReflectedArrays {
    public static void main(String[] args) {
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class,
                float.class, double.class, String.class)) {
            Object array = Array.newInstance(type, 1);
            for (Object value : new Object[] {true, (byte) 65, 'b', (short) 67, 68, 69L, 70f, 71d, "s", null}) {
                Show.line(type.getName(), value, Show.caught(() -> Array.set(array, 0, value)),
                        String.valueOf(Array.get(array, 0)).hashCode());
            }
            Show.thrown("setShort", () -> Array.setShort(array, 0, (short) -1));
            Show.value("getInt", () -> Array.getInt(array, 0));
            Show.value("getDouble", () -> Array.getDouble(array, 0));
            Show.value("bounds", () -> Array.get(array, 1));
        }
        Show.value("dimensions", () -> Array.newInstance(int[].class, 2, 1));
        Show.value("negative", () -> Array.newInstance(int.class, 1, -1));
        Show.value("negative", () -> Array.newInstance(String.class, -2));
        Show.thrownClass("void", () -> Array.newInstance(void.class, 1));
        Show.thrownClass("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Show.thrownClass("too many dimensions", () -> Array.newInstance(int.class, new int[256]));
        Show.value("not an array", () -> Array.getLength("text"));
        Show.value("null", () -> Array.getLength(null));
    }
}
