import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** One row for each kind of call. The loop's own cost is part of every row. */
public class CallCosts {
    interface Step {
        int step(int x);

        default int twice(int x) { return x + 2; }
    }

    static class Base implements Step {
        @Override public int step(int x) { return x + 1; }
        private int own(int x) { return x + 1; }
    }

    static class B extends Base { @Override public int step(int x) { return super.step(x) + 1; } }
    static class C extends Base { @Override public int step(int x) { return x + 3; } }
    static class D extends Base { @Override public int step(int x) { return x + 4; } }

    static int small(int x) { return x + 1; }
    static long wide(long a, double b, int c, Object d, long e) { return d == null ? a : a + c + e; }
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    static int varargs(int... values) { return values.length; }

    public static void main(String[] args) throws Throwable {
        Base base = new Base();
        Base heir = new B();
        Step step = base;
        Base[] bases = {base, heir, new C(), new D()};
        Step[] steps = bases;
        int captured = args.length;
        IntUnaryOperator lambda = x -> x + captured;
        Method method = CallCosts.class.getDeclaredMethod("small", int.class);
        Constructor<Base> constructor = Base.class.getDeclaredConstructor();
        MethodHandle handle = MethodHandles.lookup().unreflect(method);
        MethodHandle adapted = MethodHandles.filterReturnValue(handle, handle);
        Step proxy = (Step) Proxy.newProxyInstance(Step.class.getClassLoader(), new Class<?>[] {Step.class},
                (self, called, values) -> values[0]);

        Rows rows = new Rows();
        rows.add("call-static", 10_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x = small(x); return x; });
        rows.add("call-recursive", 8_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i += 100) x += deep(100);
            return x;
        });
        rows.add("call-many-arguments", 8_000_000, n -> {
            long x = 0;
            for (int i = 0; i < n; i++) x = wide(x, 1, i, base, 2);
            return x;
        });
        rows.add("call-varargs", 3_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x += varargs(i, x);
            return x;
        });
        rows.add("call-private", 8_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x = base.own(x); return x; });
        rows.add("call-super", 5_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x = heir.step(x); return x; });
        rows.add("call-virtual", 10_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = base.step(x);
            return x;
        });
        rows.add("call-virtual-4-receivers", 6_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = bases[i & 3].step(x);
            return x;
        });
        rows.add("call-interface", 8_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = step.step(x);
            return x;
        });
        rows.add("call-interface-4-receivers", 5_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = steps[i & 3].step(x);
            return x;
        });
        rows.add("call-default", 8_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = step.twice(x);
            return x;
        });
        rows.add("call-lambda", 5_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = lambda.applyAsInt(x);
            return x;
        });
        rows.add("call-method-handle", 1_000_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = (int) handle.invokeExact(x);
            return x;
        });
        rows.add("call-adapted-handle", 300_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = (Integer) adapted.invoke((Object) x);
            return x;
        });
        rows.add("call-reflective", 150_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = (Integer) method.invoke(null, x);
            return x;
        });
        rows.add("call-reflective-constructor", 200_000, n -> {
            int x = 0;
            for (int i = 0; i < n; i++) x = constructor.newInstance().step(x);
            return x;
        });
        rows.add("call-proxy", 800_000, n -> { int x = 0; for (int i = 0; i < n; i++) x += proxy.step(i); return x; });
        rows.run(args);
    }
}
