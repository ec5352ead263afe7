import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Calling methods and constructors and using fields reflectively, often enough for the JDK to change tactics. */
public class Invocation {
    interface Greeter {
        default String greet() {
            return "default";
        }
    }

    static class Target implements Greeter {
        static final String CONSTANT = "constant";
        static long counter;
        private final int fixed;
        boolean z;
        byte b;
        char c = 'c';
        volatile double d;

        private Target(int fixed) {
            this.fixed = 10 / fixed;
        }

        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String... rest) {
            return "" + z + b + c + s + i + j + f + d + Arrays.toString(rest);
        }

        long widen(long value) throws IOException {
            if (value < 0) {
                throw new IOException("negative");
            }
            return value + fixed;
        }

        static byte narrow() { return -1; }
        static char letter() { return 'x'; }
        static void nothing() {}
    }

    static class Sub extends Target {
        Sub() { super(1); }
        @Override long widen(long value) { return -value; }
    }

    static class Lazy {
        static int value = 3;

        static {
            Show.line("initialised by Field.get");
        }
    }

    public static void main(String[] args) throws Exception {
        Constructor<Target> constructor = Target.class.getDeclaredConstructor(int.class);
        Target target = constructor.newInstance(2);
        Method widen = Target.class.getDeclaredMethod("widen", long.class);
        Method all = Arrays.stream(Target.class.getDeclaredMethods()).filter(Method::isVarArgs).findFirst()
                .orElseThrow();
        for (int round = 0; round < 2; round++) {
            Show.value("all", () -> all.invoke(null, true, (byte) 1, 'c', (byte) 2, 'a', 4, 5L, 6f,
                    new String[] {"r"}));
            Show.value("virtual", () -> widen.invoke(new Sub(), 1));
            Show.value("default", () -> Greeter.class.getMethod("greet").invoke(target));
            Show.value("thrown", () -> widen.invoke(target, -1));
            Show.value("thrown", () -> constructor.newInstance(0));
            Show.thrownClass("narrowing", () -> widen.invoke(target, 1.0));
            Show.thrownClass("null argument", () -> widen.invoke(target, (Object) null));
            Show.thrownClass("count", () -> widen.invoke(target));
            Show.thrownClass("receiver", () -> widen.invoke("text", 1));
            Show.thrownClass("null receiver", () -> widen.invoke(null, 1));
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                sum += (Long) widen.invoke(constructor.newInstance(1), i);
            }
            Show.line("sum", sum);
        }
        for (String name : List.of("narrow", "letter", "nothing")) {
            Show.value(name, () -> Target.class.getDeclaredMethod(name).invoke(null));
        }
        Show.trace(Show.caught(() -> Target.class.getDeclaredMethod("widen", long.class).invoke(target, -1)));
        Show.value("abstract", () -> InputStream.class.getConstructor().newInstance());
        Show.value("missing", () -> Target.class.getMethod("widen", int.class));
        Show.value("closed module", () -> String.class.getDeclaredField("value").get(""));
        Show.thrown("closed module", () -> String.class.getDeclaredField("value").setAccessible(true));

        for (String name : "CONSTANT counter fixed z b c d".split(" ")) {
            Field field = Target.class.getDeclaredField(name);
            field.setAccessible(true);
            Show.thrown(field.toString(), () -> field.set(target, (byte) -7));
            Show.value("  get", () -> field.get(target));
            Show.value("  getLong", () -> field.getLong(target));
        }
        Field lazy = Lazy.class.getDeclaredField("value");
        Show.line("found", lazy);
        Show.line("read", lazy.getInt(null));
        Show.line("declaration order", Arrays.stream(Target.class.getDeclaredFields()).map(Field::getName).toList());
        Show.line("declared", Show.sorted(Sub.class.getDeclaredMethods()), Show.sorted(Target.class.getMethods()),
                Show.sorted(int[].class.getMethods()).size());
    }
}
