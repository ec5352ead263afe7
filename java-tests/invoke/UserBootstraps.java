import java.io.IOException;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** invokedynamic and dynamic constants with the program's own bootstrap methods, in a class assembled here. */
public class UserBootstraps {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(Object.class, "first target"));

    public static Object bootstrap(MethodHandles.Lookup caller, String name, Object type,
            Object... arguments) throws Exception {
        Show.line("  bootstrap", caller, name, type, arguments);
        return switch (name) {
            case "mutable" -> SITE;
            case "mistyped" -> new ConstantCallSite(MethodHandles.zero(int.class));
            case "throwing" -> throw new IOException("from the bootstrap");
            case "error" -> throw new AssertionError("as it is");
            case "nothing" -> null;
            default -> name;
        };
    }

    /** A class whose static methods each run one invokedynamic or load one dynamic constant. */
    static class Assembly {
        final ByteBuffer pool = ByteBuffer.allocate(4096);
        final ByteBuffer methods = ByteBuffer.allocate(4096);
        final ByteBuffer bootstraps = ByteBuffer.allocate(256);
        int constants = 1;
        int methodCount;
        int bootstrapCount;

        static void shorts(ByteBuffer to, int... values) {
            for (int value : values) {
                to.putShort((short) value);
            }
        }

        int constant(int tag, int... operands) {
            shorts(pool.put((byte) tag), operands);
            return constants++;
        }

        int text(String text) {
            pool.put((byte) 1).putShort((short) text.length()).put(text.getBytes(StandardCharsets.US_ASCII));
            return constants++;
        }

        int type(String name) {
            return constant(7, text(name));
        }

        int handle() {
            String descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
            int method = constant(10, type("UserBootstraps"), constant(12, text("bootstrap"), text(descriptor)));
            pool.put((byte) 15).put((byte) MethodHandleInfo.REF_invokeStatic).putShort((short) method);
            return constants++;
        }

        int dynamic(boolean call, String name, int... arguments) {
            shorts(bootstraps, handle(), arguments.length);
            shorts(bootstraps, arguments);
            return constant(call ? 18 : 17, bootstrapCount++,
                    constant(12, text(name), text((call ? "()" : "") + "Ljava/lang/Object;")));
        }

        void method(boolean call, String name, int... arguments) {
            int index = dynamic(call, name, arguments);
            shorts(methods, Modifier.PUBLIC | Modifier.STATIC, text((call ? "call_" : "load_") + name),
                    text("()Ljava/lang/Object;"), 1, text("Code"));
            shorts(methods, 0, 18, 1, 0, 0, 6);
            // invokedynamic and its two zero bytes, or ldc_w and two nops; then areturn.
            methods.put((byte) (call ? 0xba : 0x13)).putShort((short) index).putShort((short) 0).put((byte) 0xb0)
                    .putInt(0);
            methodCount++;
        }

        byte[] finish() {
            int[] header = {Modifier.PUBLIC, type("Assembled"), type("java/lang/Object"), 0, 0, methodCount};
            int attribute = text("BootstrapMethods");
            ByteBuffer out = ByteBuffer.allocate(16384).putInt(0xcafebabe).putInt(61).putShort((short) constants)
                    .put(pool.flip());
            shorts(out, header);
            shorts(out.put(methods.flip()), 1, attribute, 0, bootstraps.position() + 2, bootstrapCount);
            return Arrays.copyOf(out.put(bootstraps.flip()).array(), out.position());
        }
    }

    public static void main(String[] args) throws Exception {
        Assembly a = new Assembly();
        int wide = a.constant(5, 1, 2, 3, 4);
        a.constants++;
        int nested = a.dynamic(false, "nested");
        a.method(true, "mutable", a.constant(3, -1, -2), wide, a.constant(4, 0x3fc0, 0), a.constant(8, a.text("text")),
                a.type("[I"),
                a.constant(16, a.text("(J)V")), a.handle(), nested);
        a.method(false, "plain", nested);
        for (String name : List.of("mistyped", "throwing", "error", "nothing")) {
            a.method(true, name);
            if (!name.equals("mistyped")) {
                a.method(false, name);
            }
        }
        Class<?> assembled = MethodHandles.lookup().defineClass(a.finish());
        Method[] methods = assembled.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (int attempt = 0; attempt < 2; attempt++) {
            for (Method method : methods) {
                try {
                    Show.line(method.getName(), method.invoke(null));
                } catch (InvocationTargetException e) {
                    Show.line(method.getName(), e.getCause().getClass());
                }
            }
            SITE.setTarget(MethodHandles.constant(Object.class, "second target"));
        }
    }
}
