// threads: yes

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** A parallel-capable loader is entered by several threads at once; any other is locked by the VM. */
public class ParallelLoading {
    public static class A {}
    public static class B extends A {}
    public static class C extends A {}

    static class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final CyclicBarrier bothInside = new CyclicBarrier(2);
        final AtomicInteger definitions = new AtomicInteger();

        Parallel() {
            super(null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.endsWith("A")) {
                Threads.fatal(bothInside::await).run();
            }
            definitions.incrementAndGet();
            byte[] bytes = BytesLoader.bytesOf(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        Parallel parallel = new Parallel();
        Set<Class<?>> loaded = ConcurrentHashMap.newKeySet();
        Threads.race(6, index -> {
            Class<?> type = Class.forName(index % 2 == 0 ? "ParallelLoading$B" : "ParallelLoading$C", true, parallel);
            loaded.addAll(List.of(type, type.getSuperclass()));
        });
        Show.line("parallel", Show.sorted(loaded.toArray()), parallel.definitions);
        Class.forName("ParallelLoading$A", false, new ClassLoader() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                Show.line("locked by the VM", Thread.holdsLock(this));
                return super.loadClass(name);
            }
        });
    }
}
