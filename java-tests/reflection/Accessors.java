import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Supplier;

/** Reflective access with every type, arity and wrong argument, and the frames that it leaves in a trace. */
public class Accessors {
    private static final Object[] VALUES = {true, (byte) -1, 'c', (short) -2, 3, 4L, 5f, 6d, "text", null};

    static class Holder {
        private boolean z;
        private byte b;
        private char c;
        private short s;
        private volatile int i;
        private final long j = Long.valueOf(7);
        private float f;
        private double d;
        private CharSequence text;
        private static long shared;
        private static String name;
        private static final Object CONSTANT = "constant";
    }

    static class Takers {
        private static boolean z(boolean value) { return value; }
        private static byte b(byte value) { return value; }
        private static char c(char value) { return value; }
        private static short s(short value) { return value; }
        private static int i(int value) { return value; }
        private static long j(long value) { return value; }
        private static float f(float value) { return value; }
        private static double d(double value) { return value; }
        private static void text(CharSequence value) {}
    }

    interface Named {
        private String secret() { return "secret"; }
        default String name() { return "default " + secret(); }
        static String make() { return "static"; }
    }

    static class Wide implements Named {
        private final String made;

        private Wide(long a, String b, double c) { made = a + b + c; }
        private Wide(long a, String b, double c, int d, char e) { made = a + b + c + d + e; }

        String three(long a, String b, double c) { return made + a + b + c; }
        String five(long a, String b, double c, int d, char e) { return made + a + b + c + d + e; }
        void cast(Object value) { ((String) value).length(); }

        @Override
        public String toString() { return made; }
    }

    static Method method(Class<?> type, String name) {
        Method method = Arrays.stream(type.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        method.setAccessible(true);
        return method;
    }

    public static void main(String[] args) throws Exception {
        Field[] fields = Holder.class.getDeclaredFields();
        for (Field field : fields) {
            field.setAccessible(true);
            Holder holder = new Holder();
            for (Object value : VALUES) {
                Show.value(field.getName() + " = " + value, () -> {
                    field.set(holder, value);
                    return field.get(holder);
                });
            }
            Show.value("as double", () -> field.getDouble(holder));
            Show.value("of another", () -> field.get("other"));
            Show.value("of null", () -> field.get(null));
        }
        for (String name : "z b c s i j f d text".split(" ")) {
            for (Object value : VALUES) {
                // A copy of the class each time, since JDK 17 words its errors otherwise after fifteen calls.
                Method taker = method(new BytesLoader("Accessors$Takers").loadClass("Accessors$Takers"), name);
                Show.value(name + " of " + value, () -> taker.invoke(null, value));
            }
        }
        Constructor<?>[] constructors = Wide.class.getDeclaredConstructors();
        Arrays.sort(constructors, Comparator.comparingInt(Constructor::getParameterCount));
        Constructor.setAccessible(constructors, true);
        Object wide = constructors[0].newInstance(1, "b", 2f);
        Show.line("made", wide, constructors[1].newInstance(1L, null, 'a', (byte) 4, 'e'));
        Show.value("wrong type", () -> constructors[1].newInstance(1L, 2, 3d, 4, 'e'));
        Show.value("wrong count", () -> constructors[0].newInstance());
        Show.value("three", () -> method(Wide.class, "three").invoke(wide, 1, "b", 3));
        Show.value("five", () -> method(Wide.class, "five").invoke(wide, 1, "b", 3, 4, 'e'));
        Show.value("wrong receiver", () -> method(Wide.class, "three").invoke("other", 1, "b", 3));
        for (String name : new String[] {"secret", "name", "make"}) {
            Show.value(name, () -> method(Named.class, name).invoke(wide));
        }
        Supplier<Object> lambda = () -> wide;
        Show.value("hidden class", () -> method(lambda.getClass(), "get").invoke(lambda));
        Show.value("native", () -> method(Object.class, "getClass").invoke(new int[0]));
        Show.value("caller-sensitive", () -> Class.class.getMethod("forName", String.class).invoke(null, "Accessors"));
        Show.trace(Show.caught(() -> method(Wide.class, "cast").invoke(wide, 1)));
        Show.trace(Show.caught(() -> method(Wide.class, "cast").invoke(wide, (Object) null)));
    }
}
