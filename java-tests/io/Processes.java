import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Child processes: streams, environment, exit statuses and failures to start. */
public class Processes {
    public static void main(String[] args) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c",
                "read line; echo \"$line $WORD $1 ${PWD##*/}\"; echo error >&2; exit 7", "sh", "\u00e9");
        shell.environment().put("WORD", "word");
        Process child = shell.directory(Files.createDirectory(Path.of("there")).toFile()).start();
        try (Writer input = child.outputWriter()) {
            input.write("input\n");
        }
        Show.line("shell", child.inputReader().readLine(), child.errorReader().readLine(), child.onExit().get()
                .exitValue());
        Process waiting = new ProcessBuilder("cat").start();
        Show.line("running", waiting.waitFor(2, TimeUnit.MILLISECONDS), waiting.toHandle().parent().orElseThrow()
                .equals(ProcessHandle.current()));
        waiting.toHandle().destroyForcibly();
        Show.line("killed", waiting.waitFor());
        Show.thrownClass("missing", () -> new ProcessBuilder("./missing").start());
        // The VM ignores or handles SIGPIPE, so writing to a closed pipe is an exception.
        Process deaf = new ProcessBuilder("sh", "-c", "exec <&-; echo closed; sleep 0.2").start();
        deaf.inputReader().readLine();
        Show.thrownClass("closed pipe", () -> deaf.getOutputStream().write(new byte[100_000]));
    }
}
