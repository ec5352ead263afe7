// options: -Xmx64m
// stress: 199999
// trace: no

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Defines 100,000 classes in throwaway loaders, in bounded memory. */
public class ThrowawayLoaders {
    public static class Tiny {
        static int[] state = new int[16];
    }

    static long residentKib() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS"))
                .findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    public static void main(String[] args) throws Exception {
        String name = "ThrowawayLoaders$Tiny";
        byte[] bytes = BytesLoader.bytesOf(name);
        long halfway = 0;
        for (int i = 0; i < 100_000; i++) {
            BytesLoader loader = new BytesLoader(null);
            loader.define(name, bytes);
            Class.forName(name, true, loader);
            if (i == 50_000) {
                System.gc();
                halfway = residentKib();
            }
        }
        System.gc();
        Show.line("the second half adds under 64 MB", residentKib() - halfway < 64 << 10);
    }
}
