import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** Every shape of lambda and method reference, and what is visible of their classes. */
public class Lambdas {
    interface Marker {}
    interface Wide { double apply(long a, int b, double c); }
    interface Source<T> { T get(); }
    interface TextSource { String get(); }
    interface Both extends Source<String>, TextSource {}
    interface Narrow { Object take(byte b, Character c, Integer i); }

    static class Base {
        String name() {
            return "base";
        }
    }

    static class Derived extends Base {
        private int count;

        @Override
        String name() {
            Supplier<String> inherited = super::name;
            IntSupplier own = this::next;
            Supplier<Supplier<Integer>> nested = () -> () -> count += 10;
            return inherited.get() + own.getAsInt() + nested.get().get();
        }

        private int next() {
            return ++count;
        }
    }

    static String widened(double a, long b, float c) {
        return a + " " + b + " " + c;
    }

    static Runnable stateless() {
        return () -> {};
    }

    static Supplier<Object> capturing(Object value) {
        return () -> value;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        boolean z = true;
        byte b = -2;
        char c = 'c';
        long j = 1L << 40;
        float f = 1.5f;
        double d = 2.25;
        Show.value("captures", () -> List.of(z, b, c, j, f, d, args.length));
        Show.line("wide", ((Wide) (x, y, w) -> x + y * w + j).apply(1, 2, 3));
        Show.line("widening", ((Narrow) Lambdas::widened).take(b, 'a', 3), ((IntToLongFunction) Math::abs)
                .applyAsLong(-3));
        Show.line("boxing", ((Function<Integer, Object>) Integer::toHexString).apply(255),
                ((ToDoubleFunction<String>) Integer::valueOf).applyAsDouble("4"));
        Show.line("receivers", ((Function<Base, String>) Base::name).apply(new Derived()),
                ((ToIntFunction<CharSequence>) CharSequence::length).applyAsInt("abc"));
        Show.line("boxed receiver", ((IntFunction<Object>) Objects::toString).apply(7),
                ((Function<int[], Object>) int[]::clone).apply(new int[1]));
        Show.line("constructors", ((Function<String, Object>) StringBuilder::new).apply("s"),
                ((IntFunction<long[][]>) long[][]::new).apply(2));
        Show.line("varargs", ((BiFunction<String, String, Object>) Arrays::asList).apply("a", "b"));
        List<String> list = new ArrayList<>();
        ((Consumer<String>) list::add).accept("result dropped");
        ((LongConsumer) Math::abs).accept(j);
        Show.line("void", list);
        Both both = () -> "bridged";
        Show.line("bridges", ((Source<String>) both).get(), ((TextSource) both).get());
        Object marked = (Runnable & Marker) () -> {};
        Show.line("markers", marked instanceof Marker, marked instanceof Serializable,
                marked.getClass().getInterfaces());
        Function raw = (Function<String, Integer>) String::length;
        Show.value("erased argument", () -> raw.apply(1));
        Show.thrownClass("null unboxed", () -> ((Function<Integer, Object>) Integer::toHexString).apply(null));
        Show.line("identity", stateless() == stateless(), capturing(1) == capturing(1),
                capturing(1).getClass() == capturing(2).getClass());
        Class<?> type = capturing(1).getClass();
        Show.line("class", type.isHidden(), type.isSynthetic(), type.isAnonymousClass(), type.getModifiers(),
                type.getNestHost(), type.getSuperclass(), type.getName().startsWith("Lambdas$$Lambda"),
                type.getName().contains("/0x"), type.getCanonicalName(),
                type.getClassLoader() == Lambdas.class.getClassLoader(),
                type.getProtectionDomain() == Lambdas.class.getProtectionDomain());
        for (Field field : type.getDeclaredFields()) {
            Show.line("field", field.getName(), field.getType(), field.getModifiers());
        }
        for (Method method : type.getDeclaredMethods()) {
            Show.line("method", method.getName(), method.getReturnType(), method.getModifiers());
        }
        Show.line("defaults", Comparator.<String>comparingInt(String::length).thenComparing(Comparator.reverseOrder())
                .compare("a", "b"));
    }
}
