// jdk: 25
// trace: no

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Call sites that javac never writes: each pair of types is converted, or refused, as LambdaMetafactory says. */
public class LambdaShapes {
    private static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, int.class, long.class, float.class,
        Character.class, Integer.class, Long.class, Number.class, Object.class, String.class};
    private static final Object[] VALUES = {true, (byte) -1, 'c', 2, 3L, 4f, 'd', 5, 6L, 7.5, 8, "text"};
    private static final DirectMethodHandleDesc METAFACTORY = ConstantDescs.ofCallsiteBootstrap(
            ClassDesc.of("java.lang.invoke.LambdaMetafactory"), "metafactory", ConstantDescs.CD_CallSite,
            ConstantDescs.CD_MethodType, ConstantDescs.CD_MethodHandle, ConstantDescs.CD_MethodType);
    private static final Map<MethodType, Class<?>> INTERFACES = new HashMap<>();

    static boolean same(boolean value) { return value; }
    static byte same(byte value) { return value; }
    static char same(char value) { return value; }
    static int same(int value) { return value; }
    static long same(long value) { return value; }
    static float same(float value) { return value; }
    static Character same(Character value) { return value; }
    static Integer same(Integer value) { return value; }
    static Long same(Long value) { return value; }
    static Number same(Number value) { return value; }
    static Object same(Object value) { return value; }
    static String same(String value) { return value; }

    static MethodTypeDesc describe(MethodType type) {
        return type.describeConstable().orElseThrow();
    }

    static Class<?> interfaceWith(MethodType type) throws IllegalAccessException {
        if (!INTERFACES.containsKey(type)) {
            byte[] bytes = ClassFile.of().build(ClassDesc.of("Shape" + INTERFACES.size()), builder -> builder
                    .withFlags(ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT)
                    .withMethod("apply", describe(type), ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT, method -> {}));
            INTERFACES.put(type, MethodHandles.lookup().defineClass(bytes));
        }
        return INTERFACES.get(type);
    }

    /** Links {@code same(implemented)} to an interface, and calls it. */
    static String outcome(MethodType declared, MethodType instantiated, Class<?> implemented, Object argument)
            throws ReflectiveOperationException {
        Method apply = interfaceWith(declared).getMethods()[0];
        MethodTypeDesc factory = describe(MethodType.methodType(apply.getDeclaringClass()));
        MethodHandleDesc target = MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC,
                ClassDesc.of("LambdaShapes"), "same", describe(MethodType.methodType(implemented, implemented)));
        DynamicCallSiteDesc site = DynamicCallSiteDesc.of(METAFACTORY, "apply", factory, describe(declared), target,
                describe(instantiated));
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Caller"), builder -> builder
                .withMethodBody("make", factory, ClassFile.ACC_STATIC, code -> code.invokedynamic(site).areturn()));
        Class<?> caller = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        try {
            Object result = apply.invoke(caller.getDeclaredMethod("make").invoke(null), argument);
            return result == null ? "null" : result + result.getClass().getSimpleName().substring(0, 1);
        } catch (IllegalArgumentException e) {
            // Reflection takes an exception from hidden frames alone for its own.
            return "uncast";
        } catch (InvocationTargetException e) {
            return e.getCause() instanceof BootstrapMethodError ? "-" : e.getCause().getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int row = 0; row < TYPES.length; row++) {
            Class<?> implemented = TYPES[row];
            MethodType discarding = MethodType.methodType(void.class, implemented);
            StringBuilder taken = new StringBuilder();
            StringBuilder given = new StringBuilder(outcome(discarding, discarding, implemented, VALUES[row]));
            for (int column = 0; column < TYPES.length; column++) {
                MethodType taking = MethodType.methodType(Object.class, TYPES[column]);
                MethodType giving = MethodType.methodType(TYPES[column], implemented);
                taken.append(' ').append(outcome(taking.erase(), taking, implemented, VALUES[column]));
                given.append(' ').append(outcome(giving, giving, implemented, VALUES[row]));
            }
            Show.line(implemented.getSimpleName(), "takes" + taken, "gives", given);
        }
    }
}
