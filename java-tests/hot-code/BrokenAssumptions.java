// threads: yes
// trace: no
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;

/** A class is loaded, or a call site retargeted, while hot code that counts on the old state is on some stack. */
public class BrokenAssumptions {
    static final int WARM = 20_000;

    /** Loads by name, so that the verifier does not load the class early. */
    static <T> T load(Class<T> type, String name) throws ReflectiveOperationException {
        return type.cast(Class.forName("BrokenAssumptions$".concat(name)).getDeclaredConstructor().newInstance());
    }

    /** Runs an action once, when its callers have turned hot. */
    static final class Hook {
        private final Show.Action action;
        private int calls;

        Hook(Show.Action action) {
            this.action = action;
        }

        /** Recursion keeps the rare branch out of the caller's hot code. */
        void tick(int depth) throws Throwable {
            if (depth > 0) {
                tick(depth - 1);
            } else if (++calls == WARM) {
                action.run();
            }
        }

        void tick() throws Throwable {
            tick(12);
        }
    }

    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { @Override int sides() { return 4; } }
    static Shape shape = new Shape();

    static long sidesAround(Hook hook, long[] scratch) throws Throwable {
        scratch[0] = shape.sides();
        synchronized (scratch) {
            hook.tick();
        }
        return scratch[0] * 10 + shape.sides();
    }

    /** Several frames of the same hot method wait for the call that loads the class. */
    static long sidesAtDepth(Hook hook, int depth) throws Throwable {
        long below = depth == 0 ? sidesAround(hook, new long[1]) : sidesAtDepth(hook, depth - 1);
        return below * 10 + shape.sides();
    }

    static void subclassInCallee() throws Throwable {
        Hook hook = new Hook(() -> shape = load(Shape.class, "Square"));
        long sum = 0;
        for (int i = 0; i < WARM + 10; i++) {
            sum += sidesAtDepth(hook, 3);
        }
        Show.line("subclass in a callee", sum);
    }

    interface Source { int next(); }
    static class Ones implements Source { @Override public int next() { return 1; } }
    static class Twos implements Source { @Override public int next() { return 2; } }
    static Source source;

    /** The hot frame is next entered at its handler. */
    static void implementorThenThrow() throws Throwable {
        source = load(Source.class, "Ones");
        Hook hook = new Hook(() -> {
            source = load(Source.class, "Twos");
            throw new IllegalStateException();
        });
        long sum = 0;
        for (int i = 0; i < WARM + 10; i++) {
            try {
                hook.tick();
            } catch (IllegalStateException e) {
                sum += 1_000_000 * source.next();
            }
            sum += source.next() + (source instanceof Ones ? 100 : 0);
        }
        Show.line("implementor, then a throw", sum);
    }

    static class Signal { boolean stops() { return false; } }
    static class Stop extends Signal { @Override boolean stops() { return true; } }
    static volatile Signal signal = new Signal();
    static volatile int spins;

    /** The loop ends only if it calls the override. */
    static void subclassWhileSpinning() throws Throwable {
        Thread spinner = Threads.start("spinner", () -> {
            long turns = 0;
            double halves = 0;
            while (!signal.stops()) {
                turns++;
                halves += 0.5;
                spins = (int) Math.min(turns, WARM);
            }
            Show.line("subclass while spinning", turns >= WARM, halves * 2 == turns);
        });
        Threads.until(() -> spins == WARM);
        signal = load(Signal.class, "Stop");
        spinner.join();
    }

    static class Price { int cents() { return 1; } }
    static class Raised extends Price { @Override int cents() { return 1000; } }
    static Price price = new Price();

    static void subclassWhileBlocked() throws Throwable {
        Hook hook = new Hook(() -> Threads.start("loader", () -> price = load(Price.class, "Raised")).join());
        long sum = 0;
        for (int i = 0; i < WARM + 10; i++) {
            sum += price.cents();
            hook.tick();
            sum += price.cents() * 3L;
        }
        Show.line("subclass while blocked", sum);
    }

    static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value);
    }

    static final MutableCallSite SITE = new MutableCallSite(constant(1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static void retargetedInCallee(int value) throws Throwable {
        Hook hook = new Hook(() -> SITE.setTarget(constant(value)));
        long sum = 0;
        for (int i = 0; i < WARM + 10; i++) {
            sum += (int) INVOKER.invokeExact();
            hook.tick();
            sum += (int) INVOKER.invokeExact() * 3L;
        }
        Show.line("retargeted in a callee", value, sum);
    }

    static final MutableCallSite FLIPPED = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle FLIPPED_INVOKER = FLIPPED.dynamicInvoker();

    static void retargetedOften() throws Throwable {
        MethodHandle[] targets = {constant(2), constant(7), constant(-1)};
        long sum = 0;
        for (int i = 0; i < WARM; i++) {
            if (i % 400 == 0) {
                FLIPPED.setTarget(targets[i % 3]);
            }
            sum = sum * 31 + (int) FLIPPED_INVOKER.invokeExact();
        }
        Show.line("retargeted often", sum);
    }

    static final SwitchPoint VALID = new SwitchPoint();
    static final MethodHandle GUARDED = VALID.guardWithTest(constant(0), constant(1));

    static void switchedWhileSpinning() throws Throwable {
        spins = 0;
        Thread spinner = Threads.start("spinner", () -> {
            long turns = 0;
            while ((int) GUARDED.invokeExact() == 0) {
                spins = (int) Math.min(++turns, WARM);
            }
            Show.line("switched while spinning", turns >= WARM);
        });
        Threads.until(() -> spins == WARM);
        SwitchPoint.invalidateAll(new SwitchPoint[] {VALID});
        spinner.join();
    }

    public static void main(String[] args) throws Throwable {
        subclassInCallee();
        implementorThenThrow();
        subclassWhileSpinning();
        subclassWhileBlocked();
        retargetedInCallee(100);
        retargetedInCallee(-5);
        retargetedOften();
        switchedWhileSpinning();
    }
}
