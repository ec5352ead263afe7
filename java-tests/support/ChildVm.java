import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Starts another process of the VM under test, which the runner names in TEST_VM. */
final class ChildVm {
    private ChildVm() {}

    static ProcessBuilder with(String... arguments) {
        List<String> command = new ArrayList<>(List.of(System.getenv("TEST_VM")));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** A child that runs a main class of this program. */
    static ProcessBuilder of(Class<?> main, String... arguments) {
        ProcessBuilder builder = with("-cp", System.getProperty("java.class.path"), main.getName());
        builder.command().addAll(List.of(arguments));
        return builder;
    }

    /** Prints the child's exit status and standard output. */
    static void show(String label, ProcessBuilder builder) throws IOException, InterruptedException {
        Process child = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Show.line(label, child.waitFor(), output.lines().toList());
    }
}
