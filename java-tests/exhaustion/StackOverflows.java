// options: -Xss512k
// stress: 19997
// trace: no

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** StackOverflowError is catchable again and again, on any thread and by any route. */
public class StackOverflows {
    static final Object LOCK = new Object();
    static int depth;
    static int unwound;

    static void plain() {
        depth++;
        plain();
    }

    static synchronized long locked(long a, double b) {
        depth++;
        synchronized (LOCK) {
            try {
                return locked(a + 1, b) + a;
            } finally {
                unwound++;
            }
        }
    }

    static void reflective(Method self) throws Throwable {
        try {
            self.invoke(null, self);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void viaHandle(MethodHandle self) throws Throwable {
        self.invokeExact(self);
    }

    record Cycle(Object[] cell) {
        @Override
        public String toString() {
            return "in " + cell[0];
        }
    }

    record Ring(List<Ring> next) {}

    static class Endless {
        final Endless next = new Endless();
    }

    static class InInitializer {
        static {
            plain();
        }
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> Show.thrownClass("thread", StackOverflows::plain), "sized", stackSize);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        Method reflective = StackOverflows.class.getDeclaredMethod("reflective", Method.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(StackOverflows.class, "viaHandle",
                MethodType.methodType(void.class, MethodHandle.class));
        Cycle cycle = new Cycle(new Object[1]);
        cycle.cell[0] = cycle;
        Ring ring = new Ring(new ArrayList<>());
        ring.next.add(ring);
        // The handler in reflective() must be resolved while there is still stack to do it with.
        new InvocationTargetException(null).getCause();
        for (int round = 0; round < 2; round++) {
            Throwable error = Show.caught(StackOverflows::plain);
            Show.line("plain", error, error.getStackTrace().length, error.getStackTrace()[5], depth > 1000);
            depth = unwound = 0;
            Show.line("locked", Show.caught(() -> locked(0, 0)), depth - unwound <= 1, Thread.holdsLock(LOCK),
                    Thread.holdsLock(StackOverflows.class));
            Show.thrownClass("constructor", Endless::new);
            Show.thrownClass("reflection", () -> reflective(reflective));
            Show.thrownClass("method handle", () -> viaHandle(handle));
            Show.thrownClass("concatenation", cycle::toString);
            Show.thrownClass("record", ring::hashCode);
            Show.thrownClass("initialiser", InInitializer::new);
            Show.thrownClass("class loading", () -> Class.forName("Any", false, new ClassLoader() {
                @Override
                public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return Class.forName(name.concat("x"), false, this);
                }
            }));
        }
        Show.line("a larger stack goes deeper", depthWith(8 << 20) > 4 * depthWith(256 << 10));
    }
}
