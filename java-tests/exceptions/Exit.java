// status: 3

/** System.exit runs hooks but no finally blocks, and only the status's low byte survives. */
public class Exit {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Show.line("hook")));
        Threads.start("never ends", () -> Thread.sleep(Long.MAX_VALUE));
        try {
            System.exit(259);
        } finally {
            Show.line("not reached");
        }
    }
}
