import java.io.BufferedReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The ways in which a VM ends, and the locks in a thread dump. */
public class Endings {
    static class Child {
        static void lockBoth(Object first, Object second, CountDownLatch both) throws InterruptedException {
            synchronized (first) {
                both.countDown();
                both.await();
                synchronized (second) {
                    System.out.println("no deadlock");
                }
            }
        }

        static void hook(Runnable action) {
            Runtime.getRuntime().addShutdownHook(new Thread(action));
        }

        public static void main(String[] args) throws Exception {
            Thread main = Thread.currentThread();
            main.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown));
            switch (args[0]) {
                case "outlives main" -> {
                    Threads.start("late", () -> {
                        main.join();
                        hook(() -> System.out.println("hook"));
                        System.out.println(main.getState());
                    });
                    throw new IllegalStateException("main");
                }
                case "busy daemon" -> {
                    Thread daemon = new Thread(() -> {
                        while (new byte[1000].length > 0) {
                            System.gc();
                        }
                    });
                    daemon.setDaemon(true);
                    daemon.start();
                }
                case "racing exits" -> {
                    hook(() -> System.out.println("once"));
                    Threads.race(4, index -> System.exit(3));
                }
                case "hook halts" -> hook(() -> Runtime.getRuntime().halt(4));
                case "out of memory" -> {
                    hook(() -> System.out.println("no hook runs"));
                    List<long[]> kept = new ArrayList<>();
                    Show.thrown("not caught", () -> {
                        while (true) {
                            kept.add(new long[10_000]);
                        }
                    });
                }
                default -> {
                    CountDownLatch both = new CountDownLatch(2);
                    Thread left = Threads.start("left", () -> lockBoth(String.class, args, both));
                    Thread right = Threads.start("right", () -> lockBoth(args, String.class, both));
                    Threads.untilState(left, Thread.State.BLOCKED);
                    Threads.untilState(right, Thread.State.BLOCKED);
                    System.out.println("ready");
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (String ending : List.of("outlives main", "busy daemon", "racing exits", "hook halts")) {
            ChildVm.show(ending, ChildVm.of(Child.class, ending));
        }
        ProcessBuilder exhausted = ChildVm.of(Child.class, "out of memory");
        exhausted.command().addAll(1, List.of("-Xmx16m", "-XX:+ExitOnOutOfMemoryError"));
        ChildVm.show("out of memory", exhausted);

        Process child = ChildVm.of(Child.class, "deadlock").start();
        BufferedReader output = child.inputReader();
        output.readLine();
        new ProcessBuilder("sh", "-c", "kill -QUIT " + child.pid()).start().waitFor();
        output.lines().takeWhile(line -> !line.equals("Found one Java-level deadlock:"))
                .dropWhile(line -> !line.startsWith("\"left\""))
                .filter(line -> line.contains("BLOCKED") || line.contains("- ") || line.contains("lockBoth"))
                .forEach(line -> System.out.println(line.replaceAll("0x\\w+|:\\d+", "")));
        child.destroy();
        Show.line("deadlocked", child.waitFor());
    }
}
