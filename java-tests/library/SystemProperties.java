// options: -Dplain=value -Dempty= -Dbare -Dtwice=1 -Dtwice=2 -Dequals=a=b -Daccent=café

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;

/** Properties, the environment and the clocks. */
public class SystemProperties {
    public static void main(String[] args) {
        String names = "plain empty bare twice equals accent java.version java.specification.version java.vm.specification.version "
                + "java.vm.specification.name java.class.version file.encoding native.encoding sun.jnu.encoding file.separator os.name os.arch "
                + "user.language java.io.tmpdir sun.arch.data.model sun.java.command jdk.debug";
        for (String name : names.split(" ")) {
            Show.line(name, System.getProperty(name));
        }
        for (String name : "java.vm.name java.vm.version java.vm.vendor java.vm.info java.library.path sun.boot.library.path".split(" ")) {
            Show.line(name, System.getProperty(name) != null);
        }
        Show.line("java.home", System.getProperty("java.home").equals(System.getenv("JAVA_HOME")), System.getenv("TZ"));
        long before = System.nanoTime();
        Show.line("clocks", System.nanoTime() >= before,
                Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
        Show.line("runtime", Runtime.version().feature(), Runtime.getRuntime().availableProcessors() > 0,
                System.mapLibraryName("x"));
        PrintStream original = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        for (int i = 0; i < 2000; i++) {
            // System.out is final, yet it changes: no VM may treat it as a constant.
            System.setOut(i < 1999 ? new PrintStream(captured) : original);
            System.out.print('.');
        }
        Show.line("setOut", captured.size());
    }
}
