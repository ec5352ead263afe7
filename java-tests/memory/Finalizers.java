// threads: yes

import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;

/** Finalizers run once, on their own thread, after weak references clear and before phantom ones. */
@SuppressWarnings({"deprecation", "removal"})
public class Finalizers {
    static final AtomicInteger RUNS = new AtomicInteger();
    static volatile Mortal resurrected;
    static volatile String thread;

    static class Mortal implements Cloneable {
        final int[] payload = {5};

        @Override
        protected void finalize() {
            thread = Thread.currentThread().getName();
            resurrected = this;
            RUNS.incrementAndGet();
            throw new IllegalStateException("ignored");
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Heir extends Mortal {}

    public static void main(String[] args) throws Exception {
        Object mortal = new Heir();
        WeakReference<Object> weak = new WeakReference<>(mortal);
        PhantomReference<Object> phantom = new PhantomReference<>(mortal, null);
        mortal = null;
        Show.line("finalized", Threads.collectUntil(() -> RUNS.get() == 1), thread, resurrected.payload, weak.get(),
                phantom.refersTo(resurrected));
        resurrected = null;
        Show.line("only once", Threads.collectUntil(() -> phantom.refersTo(null)), RUNS);
        new Mortal().copy();
        Mortal.class.getDeclaredConstructor().newInstance();
        for (int i = 0; i < 2000; i++) {
            new Heir();
        }
        Show.line("clones, reflection and hot code", Threads.collectUntil(() -> RUNS.get() == 2004));
    }
}
