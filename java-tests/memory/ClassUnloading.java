import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.Function;
import java.util.function.Supplier;

/** A loader lives while anything of it does, and no longer. */
public class ClassUnloading {
    public static class Plugin implements Supplier<Object> {
        static final int[] STATE = {1};

        @Override
        public Object get() {
            Supplier<Object> lambda = () -> "state " + STATE[0]++;
            return lambda.get();
        }

        public static String runWhileUnreferenced() {
            System.gc();
            return "constant " + STATE[0];
        }
    }

    static Class<?> fresh() throws ClassNotFoundException {
        return new BytesLoader("plugin", "ClassUnloading$Plugin").loadClass("ClassUnloading$Plugin");
    }

    static void heldBy(String label, Function<Class<?>, Object> anchor) throws Exception {
        Class<?> type = fresh();
        WeakReference<Object> loader = new WeakReference<>(type.getClassLoader());
        Object held = anchor.apply(type);
        type = null;
        System.gc();
        boolean alive = loader.get() != null;
        Reference.reachabilityFence(held);
        held = null;
        Show.line(label, alive, Threads.collectUntil(() -> loader.get() == null));
    }

    static Object hotInstance(Class<?> type) {
        try {
            Supplier<?> plugin = (Supplier<?>) type.getConstructor().newInstance();
            // Caches at this call site must not keep the class alive, nor outlive it.
            for (int i = 0; i < 1500; i++) {
                plugin.get();
            }
            Show.line("plugin", plugin.get());
            return plugin;
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        heldBy("class", type -> type);
        heldBy("instance", ClassUnloading::hotInstance);
        heldBy("another instance", ClassUnloading::hotInstance);
        heldBy("empty array", type -> Array.newInstance(type, 0, 0));
        heldBy("method", type -> type.getDeclaredMethods()[0]);
        Show.line("running frame", fresh().getMethod("runWhileUnreferenced").invoke(null));
        WeakReference<Class<?>> hidden =
                new WeakReference<>(MethodHandles.lookup()
                .defineHiddenClass(BytesLoader.bytesOf("ClassUnloading$Plugin"), true).lookupClass());
        Show.line("hidden class", Threads.collectUntil(() -> hidden.get() == null));
    }
}
