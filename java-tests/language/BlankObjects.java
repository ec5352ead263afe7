import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** An object whose constructor never ran has null fields, and the VM must not trust them. */
public class BlankObjects {
    record Holder(String text) {}

    static <T> T blank(Class<T> type) throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return type.cast(unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), type));
    }

    static void show(String name, Callable<Object> use) {
        try {
            use.call();
            System.out.println(name + ": works");
        } catch (Throwable thrown) {
            System.out.println(name + ": " + thrown.getClass().getName());
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        String text = blank(String.class);
        Object object = text;
        show("concatenate", () -> "<" + text + args.length);
        show("concatenate as an object", () -> "<" + object);
        show("concatenate the empty string", () -> "<" + text.getClass().getName().substring(0, 0));
        show("in a record", () -> new Holder(text).toString());
        show("append", () -> new StringBuilder().append(text));
        show("length", text::length);
        show("hash", text::hashCode);
        show("compare", () -> "a".equals(text));
        show("character", () -> text.charAt(0));
        show("exception", () -> blank(NullPointerException.class).getStackTrace());
        show("method", () -> blank(Method.class).getName());
        show("module", () -> blank(Module.class).isNamed());
    }
}
