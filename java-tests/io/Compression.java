import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** zlib through JNI critical sections, zip files, checksums and digests. */
public class Compression {
    public static void main(String[] args) throws Exception {
        byte[] data = "to be or not to be, ".repeat(2000).getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(data);
        }
        Show.line("gzip", packed.size(),
                Arrays.equals(data, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))
                .readAllBytes()));
        Inflater inflater = new Inflater();
        inflater.setInput(data);
        Show.value("damaged", () -> inflater.inflate(ByteBuffer.allocateDirect(10)));
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            checksum.update(7);
            checksum.update(data, 3, 1001);
            checksum.update(ByteBuffer.allocateDirect(33));
            Show.line(checksum.getClass().getSimpleName(), checksum.getValue());
        }
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream("a.zip"))) {
            out.putNextEntry(new ZipEntry("dir/\u00fc.txt"));
            out.write(data);
        }
        try (ZipFile zip = new ZipFile("a.zip"); java.nio.file.FileSystem files = FileSystems.newFileSystem(Path.of("a.zip"))) {
            ZipEntry entry = zip.entries().nextElement();
            Show.line("zip", entry, entry.getCrc(), zip.getInputStream(entry).readAllBytes().length,
                    Files.size(files.getPath(entry.getName())));
        }
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            Show.line(algorithm, HexFormat.of().formatHex(MessageDigest.getInstance(algorithm)
                    .digest(Arrays.copyOf(data, 1000))));
        }
        javax.crypto.Cipher cipher = javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(javax.crypto.Cipher.ENCRYPT_MODE, new javax.crypto.spec.SecretKeySpec(data, 0, 16, "AES"),
                new javax.crypto.spec.GCMParameterSpec(128, data, 0, 12));
        Show.line("AES", cipher.doFinal(data, 0, 20), UUID.randomUUID().version());
    }
}
