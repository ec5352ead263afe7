import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** java.io and java.nio.file in a scratch directory. */
public class FilesAndPaths {
    public static void main(String[] args) throws Exception {
        Path directory = Path.of("d\u00e9j\u00e0 vu", "inner");
        Files.createDirectories(directory);
        Path file = Files.writeString(directory.resolve("a.txt"), "one\ntw\u20ac\n");
        try (Writer out = new FileWriter(file.toFile(), StandardCharsets.UTF_8, true)) {
            out.write("three\r\n");
        }
        try (RandomAccessFile random = new RandomAccessFile("random.bin",
                "rw"); FileInputStream in = new FileInputStream(file.toFile())) {
            random.seek(100_000);
            random.writeDouble(1.5);
            random.seek(100_000);
            Show.line("streams", random.readLong(), random.read(), random.length(), in.skip(2), in.available(),
                    in.read(), Files.readAllLines(file));
        }
        Path link = Files.createSymbolicLink(Path.of("link"), file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(86_400_000));
        Files.move(Files.copy(link, Path.of("copy")), directory.resolve("b.txt"), StandardCopyOption.ATOMIC_MOVE);
        PosixFileAttributes attributes = Files.readAttributes(link, PosixFileAttributes.class);
        Show.line("attributes", attributes.size(), attributes.lastModifiedTime(),
                PosixFilePermissions.toString(attributes.permissions()), Files.readSymbolicLink(link),
                link.toRealPath().equals(file.toFile().getCanonicalFile().toPath()),
                Show.sorted(directory.toFile().list()));
        try (Stream<Path> walk = Files.walk(Path.of(""))) {
            Show.line("walk", walk.sorted().toList());
        }
        Show.value("missing", () -> new FileInputStream("missing"));
        Show.value("missing", () -> Files.size(Path.of("missing")));
        Show.value("a directory", () -> new FileOutputStream(directory.toFile()));
        Show.thrown("not empty", () -> Files.delete(directory));
        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            directory.register(watcher, StandardWatchEventKinds.ENTRY_DELETE);
            Files.delete(file);
            Show.line("watched", watcher.take().pollEvents().get(0).context());
        }
        Show.line("standard input", System.in.read());
    }
}
