import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.StringConcatFactory;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.util.function.IntUnaryOperator;

/** Mutable call sites under hot code, and the JDK's bootstrap methods called directly. */
public class CallSites {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int read() throws Throwable {
        return (int) INVOKER.invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        int sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += read();
            if (i % 1000 == 999) {
                SITE.setTarget(MethodHandles.constant(int.class, i));
                MutableCallSite.syncAll(new MutableCallSite[] {SITE});
            }
        }
        Show.line("mutable", sum);
        VolatileCallSite unset = new VolatileCallSite(methodType(int.class));
        Show.value("unset", () -> unset.dynamicInvoker().invoke());
        unset.setTarget(INVOKER);
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(unset.dynamicInvoker(), MethodHandles.zero(int.class));
        Show.line("valid", guarded.invoke());
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        Show.line("invalidated", guarded.invoke());

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle max = lookup.findStatic(Math.class, "max", methodType(int.class, int.class, int.class));
        MethodType unary = methodType(int.class, int.class);
        CallSite factory = LambdaMetafactory.metafactory(lookup, "applyAsInt",
                methodType(IntUnaryOperator.class, int.class), unary, max, unary);
        Show.line("metafactory", ((IntUnaryOperator) factory.getTarget().invoke(5)).applyAsInt(3));
        Show.line("concatenation", StringConcatFactory.makeConcatWithConstants(lookup, "concat",
                methodType(String.class, long.class, Object.class), "\u0001 \u0002 \u0001", 1.5).getTarget()
                .invoke(7, null));
        Show.line("constants", ConstantBootstraps.invoke(lookup, "name", int.class, max, 1, 2),
                ConstantBootstraps.primitiveClass(lookup, "J", Class.class));
        ClassValue<Integer> lengths = new ClassValue<>() {
            @Override
            protected Integer computeValue(Class<?> type) {
                return type.getName().length();
            }
        };
        Show.line("ClassValue", lengths.get(int.class), lengths.get(String[].class));
    }
}
