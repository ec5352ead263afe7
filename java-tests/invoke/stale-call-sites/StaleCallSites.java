import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Call sites that the VM links itself fail as the library's bootstrap methods do, the first time and the second. */
public class StaleCallSites {
    interface Failing extends Runnable {
        Object STATE = fail(new IllegalStateException());

        default void twice() {}
    }

    interface Erring extends Runnable {
        Object STATE = fail(new AssertionError());

        default void twice() {}
    }

    interface Quiet extends Runnable {
        Object STATE = fail(new IllegalStateException());
    }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> Object fail(Throwable thrown) throws T {
        throw (T) thrown;
    }

    static void show(String name, Supplier<Object> link) {
        for (int attempt = 0; attempt < 2; attempt++) {
            StringBuilder line = new StringBuilder(name).append(':');
            try {
                link.get();
                line.append(" links");
            } catch (Throwable thrown) {
                line.append(' ').append(thrown.getClass().getName());
                if (thrown instanceof InternalError) line.append(' ').append(thrown.getCause().getClass().getName());
            }
            System.out.println(line);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        show("initialiser throws", () -> (Failing) () -> {});
        show("initialiser of a marker errs", () -> (Runnable & Erring) () -> System.out.println(args.length));
        show("no default method", () -> (Quiet) () -> {});
        show("now sealed", () -> (Library.Sealed) () -> {});
        show("marker now sealed", () -> (Runnable & Library.SealedMarker) () -> {});
        show("now a class", () -> (Library.Becomes) () -> {});
        show("now static", () -> (Consumer<Library>) Library::becomesStatic);
        show("now not static", () -> (Runnable) Library::losesStatic);
        show("now private", () -> (Runnable) Library::becomesPrivate);
        show("now gone", () -> (Runnable) Library::goes);
        show("now abstract", () -> (Supplier<Object>) Library.Made::new);
        try {
            VarHandle handle = java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class);
            VarHandle.class.getMethod("getAndAdd", Object[].class).invoke(handle, (Object) new Object[0]);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            System.out.println(thrown.getCause());
        }
    }
}
