// trace: no

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A program that starts threads until the address space is used up catches the error, and goes on. */
public class ThreadLimits {
    static class Child {
        public static void main(String[] args) throws Exception {
            for (int round = 0; round < 2; round++) {
                CountDownLatch release = new CountDownLatch(1);
                List<Thread> threads = new ArrayList<>();
                Throwable thrown = Show.caught(() -> {
                    while (true) {
                        Thread thread = new Thread(null, Threads.fatal(release::await), "idle", 64 << 20);
                        thread.start();
                        threads.add(thread);
                    }
                });
                release.countDown();
                for (Thread thread : threads) {
                    thread.join();
                }
                Show.line("refused", thrown.getClass(), threads.size() > 1, String.format("%5d", new byte[9 << 20].length));
                // The stacks are given back a moment after the threads have ended.
                Thread.sleep(100);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder builder = ChildVm.of(Child.class);
        builder.command().addAll(1, List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:CompressedClassSpaceSize=16m",
                "-XX:ReservedCodeCacheSize=16m"));
        builder.command().addAll(0, List.of("sh", "-c", "ulimit -v 1500000; exec \"$@\"", "sh"));
        builder.environment().put("MALLOC_ARENA_MAX", "1");
        Process child = builder.start();
        // HotSpot logs its own warning when a thread does not start.
        Show.line("child", child.inputReader().lines().filter(line -> !line.startsWith("[")).toList(), child.waitFor());
    }
}
