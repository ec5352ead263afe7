import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** Handles of each reference kind, their conversions and their errors. */
public class DirectHandles {
    interface Named {
        String name();

        static String of() { return "static in an interface"; }
    }

    static class Base implements Named {
        static long shared;
        final int fixed = 1;
        double value;

        Base(double value) { this.value = value; }
        @Override public String name() { return "base"; }
        private int secret() { return 7; }
        static double mix(int i, long j, float f, Object o) { return i + j + f + o.hashCode(); }
        static void fail() { throw new IllegalStateException("inside"); }
    }

    static class Derived extends Base {
        Derived() { super(2); }
        @Override public String name() { return "derived"; }
    }

    static class Lazy {
        static { Show.line("initialised at the first call"); }
        static void call() {}
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Derived derived = new Derived();
        MethodHandle mix = lookup.findStatic(Base.class, "mix", methodType(double.class, int.class, long.class,
                float.class, Object.class));
        MethodHandle virtual = lookup.findVirtual(Base.class, "name", text);
        Show.line("calls", (double) mix.invokeExact(1, 2L, 3f, (Object) 4), mix.invoke((byte) 1, Integer.valueOf(2), 3,
                'a'), mix.invokeWithArguments(1, 2, 3, 4), virtual.invoke(derived),
                lookup.findVirtual(Named.class, "name", text).invoke(derived),
                lookup.findStatic(Named.class, "of", text).invoke(), lookup.findVirtual(Base.class, "secret",
                methodType(int.class)).invoke(derived), MethodHandles.privateLookupIn(Derived.class, lookup)
                .findSpecial(Base.class, "name", text, Derived.class).invoke(derived),
                lookup.findVirtual(Named.class, "hashCode", methodType(int.class)).invoke(derived)
                .equals(derived.hashCode()),
                MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class))
                .invoke(new int[1]));
        Base made = (Base) lookup.findConstructor(Base.class, methodType(void.class, double.class)).invokeExact(1.5);
        lookup.findStaticSetter(Base.class, "shared", long.class).invokeExact(1L << 40);
        lookup.unreflectSetter(Base.class.getDeclaredField("value")).invoke(derived, 9);
        Show.line("fields", lookup.findGetter(Base.class, "value", double.class).invoke(made), derived.value,
                lookup.findStaticGetter(Base.class, "shared", long.class).invoke());
        Show.line("varargs", lookup.unreflect(String.class.getMethod("format", String.class, Object[].class))
                .invoke("%s-%s", 1, 2));
        Show.line("cracked", lookup.revealDirect(virtual), MethodHandles.reflectAs(Method.class, mix), mix);
        MethodHandle lazy = lookup.findStatic(Lazy.class, "call", methodType(void.class));
        Show.line("found", lazy);
        lazy.invokeExact();

        Show.value("inexact", () -> (Object) virtual.invokeExact(derived));
        Show.value("inconvertible", () -> virtual.invoke(1, 2));
        Show.value("cast", () -> virtual.invoke((Object) "text"));
        Show.thrownClass("null receiver", () -> virtual.invoke((Base) null));
        Show.thrownClass("null handle", () -> ((MethodHandle) null).invoke());
        Show.value("missing method", () -> lookup.findVirtual(Base.class, "missing", text));
        Show.thrownClass("missing field", () -> lookup.findGetter(Base.class, "value", int.class));
        Show.thrownClass("not static", () -> lookup.findStatic(Base.class, "name", text));
        Show.thrownClass("final", () -> lookup.findSetter(Base.class, "fixed", int.class));
        Show.thrownClass("private", () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        Show.thrownClass("reflected invoke", () -> MethodHandle.class.getMethod("invoke", Object[].class)
                .invoke(lazy, (Object) args));
        Show.trace(Show.caught(() -> lookup.findStatic(Base.class, "fail", methodType(void.class)).invoke()));
        double sum = 0;
        for (int i = 0; i < 2000; i++) {
            Base receiver = i < 1500 ? made : derived;
            sum += (double) mix.invokeExact(i, 1L, 0.5f, (Object) "a") + ((String) virtual.invokeExact(receiver))
                    .length();
        }
        Show.line("hot", sum);
    }
}
