// stress: 4999

import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Every method-handle combinator. */
public class Combinators {
    static int add(int a, int b) { return a + b; }
    static int divide(int a, int b) { return a / b; }
    static boolean small(int a) { return a < 100; }
    static String join(String a, long b, double c) { return a + "/" + b + "/" + c; }
    static int cleanUp(Throwable thrown, int result) { Show.line("finally", thrown); return result + 1; }

    static MethodHandle own(String name) throws IllegalAccessException {
        return lookup().unreflect(Arrays.stream(Combinators.class.getDeclaredMethods())
                .filter(m -> m.getName().equals(name)).findFirst().orElseThrow());
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle add = own("add");
        MethodHandle divide = own("divide");
        MethodHandle join = own("join");
        MethodHandle small = own("small");
        MethodHandle twice = permuteArguments(add, methodType(int.class, int.class), 0, 0);
        MethodHandle one = constant(int.class, 1);
        Show.line("arguments", insertArguments(join, 1, 2L, 3d).invoke("a"), join.bindTo("b").invoke(1, 2),
                dropArguments(twice, 0, long.class).invoke(1L, 4),
                dropArgumentsToMatch(twice, 0, List.of(String.class, int.class), 1).invoke("", 3),
                dropReturn(add).invoke(1, 2));
        Show.line("filters", filterArguments(add, 1, twice).invoke(1, 5), filterReturnValue(add, small).invoke(99, 1),
                collectArguments(divide, 0, add).invoke(7, 8, 3), foldArguments(divide, twice).invoke(4));
        Show.line("spreading", add.asSpreader(int[].class, 2).invoke(new int[] {1, 2}), identity(long[].class)
                .asCollector(long[].class, 2).invoke(1, 2),
                identity(Object[].class).asVarargsCollector(Object[].class).invoke(1, "b", 3.0));
        Show.line("casts", explicitCastArguments(twice, methodType(byte.class, double.class)).invoke(100.7),
                explicitCastArguments(twice, methodType(boolean.class, Object.class)).invoke((Object) null),
                twice.asType(methodType(Object.class, Short.class)).invoke((short) 2));
        Show.line("values", zero(double.class).invoke(), empty(methodType(String.class, int.class)).invoke(1),
                one.invoke());
        Object array = arrayConstructor(char[].class).invoke(2);
        arrayElementSetter(char[].class).invoke(array, 1, 'x');
        Show.line("arrays", arrayLength(char[].class).invoke(array), arrayElementGetter(char[].class).invoke(array, 1));
        MethodHandle guarded = guardWithTest(small, twice, identity(int.class));
        MethodHandle caught = catchException(divide, ArithmeticException.class,
                dropArguments(one, 0, ArithmeticException.class));
        Show.line("control", guarded.invoke(4), guarded.invoke(400), caught.invoke(8, 2), caught.invoke(8, 0),
                tryFinally(divide, own("cleanUp")).invoke(6, 3));
        Show.value("tryFinally", () -> tryFinally(divide, own("cleanUp")).invoke(6, 0));
        Show.value("throwException", () -> throwException(int.class, IOException.class)
                .invoke(new IOException("thrown")));
        MethodHandle table = tableSwitch(identity(int.class), dropArguments(one, 0, int.class), twice);
        Show.line("tableSwitch", table.invoke(0), table.invoke(1), table.invoke(-5));
        Show.line("loops", countedLoop(constant(int.class, 500), one, add).invoke(), whileLoop(one, small, twice)
                .invoke(), doWhileLoop(one, twice, small).invoke(),
                iteratedLoop(null, null, add).invoke(List.of(1, 2, 3)),
                loop(new MethodHandle[] {one, twice, small, twice}).invoke());
        Show.line("invokers", exactInvoker(add.type()).invoke(add, 1, 2),
                invoker(methodType(Object.class, Object.class)).invoke(twice, 2), spreadInvoker(add.type(), 1)
                .invoke(add, 1, new Object[] {2}));
        Show.line("proxy", MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(3, 4));
    }
}
