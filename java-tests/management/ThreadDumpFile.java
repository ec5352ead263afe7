// jdk: 25
// trace: no
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The dump that the library writes of platform and virtual threads, with their locks. */
public class ThreadDumpFile {
    static final class Gate {}

    static void enter(Gate gate) {
        synchronized (gate) {
            gate.notify();
        }
    }

    static void park(Gate gate) {
        while (true) {
            LockSupport.park(gate);
        }
    }

    public static void main(String[] args) throws Exception {
        Gate gate = new Gate();
        Path file = Path.of("dump.txt").toAbsolutePath();
        synchronized (gate) {
            Thread blocked = Thread.ofPlatform().name("blocked").start(() -> enter(gate));
            Thread parked = Thread.ofVirtual().name("parked").start(() -> park(gate));
            while (blocked.getState() != Thread.State.BLOCKED || parked.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        }
        Files.readAllLines(file).stream()
                .filter(line -> line.matches(".*(ThreadDumpFile|\"(main|blocked|parked)\").*"))
                .map(line -> line.replaceAll("#\\d+ | \\d{4}-\\S+Z|@\\w+|:\\d+", ""))
                .sorted().forEach(System.out::println);
    }
}
