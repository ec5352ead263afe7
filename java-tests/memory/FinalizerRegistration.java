import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** An object is finalized if, and only if, it is a clone or the constructor of Object has completed on it. */
@SuppressWarnings({"deprecation", "removal"})
public class FinalizerRegistration {
    static final int TIMES = 1000;
    static final AtomicInteger finalized = new AtomicInteger();

    enum Failure { NONE, BEFORE_SUPER, AFTER_SUPER }

    static class Base {
        Base(Failure failure) {
            this(failure, failAt(failure, Failure.BEFORE_SUPER));
        }

        private Base(Failure failure, int unused) {
            failAt(failure, Failure.AFTER_SUPER);
        }
    }

    static class Middle extends Base {
        Middle(Failure failure) {
            super(failure);
        }
    }

    /** It is loaded when the constructors above it are hot. */
    static class Late extends Middle implements Cloneable {
        Late(Failure failure) {
            super(failure);
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }

        @Override
        protected void finalize() {
            finalized.incrementAndGet();
        }
    }

    static class Stored implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        protected void finalize() {
            finalized.incrementAndGet();
        }
    }

    static class RefusedLoader extends ClassLoader {
        RefusedLoader() {
            super("", null);
        }

        @Override
        protected void finalize() {
            finalized.incrementAndGet();
        }
    }

    static int failAt(Failure failure, Failure here) {
        if (failure == here) {
            throw new IllegalArgumentException();
        }
        return 0;
    }

    static void make(Callable<?> maker) throws Exception {
        for (int i = 0; i < TIMES; i++) {
            try {
                maker.call();
            } catch (IllegalArgumentException expected) {
                // The half-made object is garbage now.
            }
        }
    }

    static void count(String what, Callable<?> maker) throws Exception {
        make(maker);
        for (int round = 0; round < 3; round++) {
            System.gc();
            Thread.sleep(10);
            System.runFinalization();
        }
        System.out.println(what + ": " + finalized.getAndSet(0));
    }

    static Late original;
    static Stored stored;

    public static void main(String[] args) throws Exception {
        count("not finalizable", () -> new Middle(Failure.NONE));
        for (Failure failure : Failure.values()) {
            count("failure " + failure, () -> new Late(failure));
        }
        count("failed argument", () -> new Late(Failure.valueOf("missing")));
        count("refused loader", RefusedLoader::new);

        var constructor = Late.class.getDeclaredConstructor(Failure.class);
        count("reflection", () -> constructor.newInstance(Failure.NONE));
        count("reflection with a wrong argument", () -> constructor.newInstance("wrong"));
        var handle = MethodHandles.lookup().findConstructor(Stored.class, MethodType.methodType(void.class));
        count("method handle", () -> {
            try {
                return (Stored) handle.invokeExact();
            } catch (Throwable unexpected) {
                throw new AssertionError(unexpected);
            }
        });

        original = new Late(Failure.NONE);
        count("clone", original::copy);

        var bytes = new ByteArrayOutputStream();
        stored = new Stored();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(stored);
        }
        count("deserialisation", () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());

        var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var allocate = field.getType().getMethod("allocateInstance", Class.class);
        count("allocateInstance", () -> allocate.invoke(field.get(null), Late.class));
    }
}
