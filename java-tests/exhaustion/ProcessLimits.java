import java.util.List;

/** A VM with little address space still throws catchable errors, also when no thread can be started. */
public class ProcessLimits {
    static class Child {
        static int recurse(int depth) {
            return recurse(depth + 1) + 1;
        }

        public static void main(String[] args) throws Exception {
            for (int round = 0; round < 2; round++) {
                Show.thrownClass("stack", () -> recurse(0));
                Show.thrownClass("heap", () -> new byte[100][1 << 20].clone());
                Show.thrownClass("huge stack", () -> new Thread(null, () -> {}, "huge", 1L << 30).start());
            }
            Threads.start("ordinary", () -> Show.line("goes on")).join();
        }
    }

    static class Printer {
        public static void main(String[] args) {
            System.out.println("lost");
            System.exit(System.out.checkError() ? 5 : 0);
        }
    }

    static void underShell(String script, ProcessBuilder builder) throws Exception {
        builder.command().addAll(0, List.of("sh", "-c", script, "sh"));
        builder.environment().put("MALLOC_ARENA_MAX", "1");
        Process child = builder.start();
        // HotSpot logs its own warning when a thread does not start.
        Show.line(script, child.inputReader().lines().filter(line -> !line.startsWith("[")).toList(), child.waitFor());
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder limited = ChildVm.of(Child.class);
        limited.command().addAll(1, List.of("-Xmx32m", "-XX:+UseSerialGC", "-XX:CompressedClassSpaceSize=16m",
                "-XX:ReservedCodeCacheSize=16m"));
        underShell("ulimit -v 1000000; exec \"$@\"", limited);
        underShell("exec \"$@\" > /dev/full", ChildVm.of(Printer.class));
    }
}
