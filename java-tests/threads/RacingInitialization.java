import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Threads race to initialise classes, resolve call sites and intern strings. */
public class RacingInitialization {
    static final AtomicInteger RUNS = new AtomicInteger();

    static int slowly() {
        RUNS.incrementAndGet();
        LockSupport.parkNanos(20_000_000);
        return 42;
    }

    static class Slow {
        static int value = read() + slowly();

        static int get() {
            return value;
        }
    }

    static class Failing {
        static int value = slowly() / Integer.parseInt("0");
    }

    /** The initialising thread resolves this site first; the others must still wait at it. */
    static int read() {
        return Slow.get();
    }

    static Runnable lambda() {
        return () -> {};
    }

    public static void main(String[] args) throws Exception {
        Object[] values = new Object[6];
        Object[] errors = new Object[6];
        Set<Object> unique = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
        Threads.race(6, index -> {
            Thread.sleep(index);
            values[index] = read();
            errors[index] = Show.caught(() -> Failing.value++).getClass();
            unique.add(lambda());
            unique.add(new StringBuilder("raced").append(values.length).toString().intern());
            unique.add(new Slow[0][0].getClass());
        });
        Show.line("results", RUNS, values, Show.sorted(errors), unique.size());
    }
}
