import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** Channels, mapped files, locks, pipes and interruptible reads. */
public class FileChannels {
    public static void main(String[] args) throws Exception {
        Path path = Path.of("data");
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE);
                FileLock lock = channel.lock()) {
            channel.write(new ByteBuffer[] {ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.allocateDirect(4)
                    .putInt(0x03040506).flip()});
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
            mapped.putLong(4093, -2);
            mapped.force();
            ByteBuffer read = ByteBuffer.allocate(8);
            Show.line("mapped", mapped.getInt(1), channel.read(read, 4093), read.getLong(0), channel.size(),
                    lock.isValid());
            try (FileOutputStream copy = new FileOutputStream("copy")) {
                Show.line("transfer", channel.transferTo(2, 4, copy.getChannel()), Files.readAllBytes(Path.of("copy")));
            }
        }
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path)) {
            Show.line("asynchronous", channel.read(ByteBuffer.allocate(100), 8100).get());
        }
        Pipe pipe = Pipe.open();
        Thread reader = Threads.start("reader",
                () -> Show.value("interrupted", () -> pipe.source().read(ByteBuffer.allocate(1))));
        Threads.until(() -> Arrays.stream(reader.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("read0")));
        // A thread that is blocked in native code must not hold up a collection.
        System.gc();
        reader.interrupt();
        reader.join();
        Show.line("closed", pipe.source().isOpen());
    }
}
