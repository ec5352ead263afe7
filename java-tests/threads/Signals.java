import java.io.BufferedReader;
import java.util.List;

/** Shutdown hooks on SIGINT and SIGTERM, halting, and the thread dump on SIGQUIT. */
public class Signals {
    static class Child {
        static void parkedHere() throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }

        public static void main(String[] args) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            if (args.length > 0 && args[0].equals("halt")) {
                Runtime.getRuntime().halt(9);
            } else if (args.length == 0) {
                Threads.untilState(Threads.start("sleeper", Child::parkedHere), Thread.State.TIMED_WAITING);
                System.out.println("ready");
            }
        }
    }

    static void send(String signal, Process child) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid()).start().waitFor();
    }

    public static void main(String[] args) throws Exception {
        ChildVm.show("returns", ChildVm.of(Child.class, "return"));
        ChildVm.show("halts", ChildVm.of(Child.class, "halt"));
        for (String signal : List.of("INT", "TERM", "QUIT")) {
            // A shell's background jobs ignore SIGINT, and their children inherit that.
            ProcessBuilder builder = ChildVm.of(Child.class);
            builder.command().addAll(0, List.of("env", "--default-signal"));
            Process child = builder.start();
            BufferedReader output = child.inputReader();
            Show.line(signal, output.readLine());
            send(signal, child);
            if (signal.equals("QUIT")) {
                Show.line("dump", output.lines().anyMatch(line -> line.startsWith("\"sleeper\"")),
                        output.lines().anyMatch(line -> line.contains("at Signals$Child.parkedHere(Signals.java:")),
                        child.isAlive());
                send("TERM", child);
            }
            Show.line(signal, output.lines().anyMatch("hook"::equals), child.waitFor());
        }
    }
}
