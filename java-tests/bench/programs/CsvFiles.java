import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** File I/O: text through readers and writers, and binary records through data streams and a channel. */
public class CsvFiles {
    static final int SIZE = 100_000;

    public static void main(String[] args) throws IOException {
        Path text = Path.of("readings.csv");
        Path binary = Path.of("readings.bin");
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(text))) {
            for (int i = 0; i < SIZE; i++) {
                out.println(i + ",station " + i % 50 + "," + i * 7919L % 1000);
            }
        }
        try (BufferedReader in = Files.newBufferedReader(text);
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(binary)))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] fields = line.split(",");
                out.writeInt(fields[1].hashCode());
                out.writeLong(Long.parseLong(fields[2]));
            }
        }
        long sum = 0;
        try (FileChannel channel = FileChannel.open(binary)) {
            for (ByteBuffer buffer = ByteBuffer.allocate(12 * 512); channel.read(buffer) > 0; buffer.compact()) {
                for (buffer.flip(); buffer.remaining() >= 12; ) {
                    sum += buffer.getInt() ^ buffer.getLong();
                }
            }
        }
        System.out.println(Files.size(text) + " " + sum);
    }
}
