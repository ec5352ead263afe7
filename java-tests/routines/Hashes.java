// trace: no
// stress: 3001
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests, MACs, password hashes and checksums of random messages that arrive in random parts. */
public class Hashes {
    static Object digest(MessageDigest digest) throws Exception {
        for (int parts = Trials.RANDOM.nextInt(5); parts > 0; parts--) {
            byte[] data = Trials.bytes(Trials.length(parts == 4 ? 200_000 : 600));
            int from = Trials.index(data.length);
            switch (Trials.RANDOM.nextInt(8)) {
                case 0 -> digest.update((byte) from);
                case 1 -> digest.update(ByteBuffer.allocateDirect(data.length).put(data).flip());
                case 2 -> digest.reset();
                default -> digest.update(data, from, data.length - from);
            }
        }
        byte[] room = new byte[80];
        int length = ((MessageDigest) digest.clone()).digest(room, Trials.index(12), 64 + Trials.index(8) - 4);
        return Trials.all(length, room, digest.digest());
    }

    static Object checksum(Checksum checksum) {
        for (int parts = Trials.RANDOM.nextInt(4); parts > 0; parts--) {
            byte[] data = Trials.bytes(Trials.length(parts == 3 ? 600_000 : 9000));
            int from = Trials.index(data.length);
            if (Trials.RANDOM.nextInt(3) == 0) {
                checksum.update(ByteBuffer.allocateDirect(data.length).put(data).position(from));
            } else {
                checksum.update(data, from, Trials.index(data.length - from));
            }
        }
        return checksum.getValue();
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/224",
                "SHA-512/256", "SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            Trials.run(name, name.equals("MD2") ? 3 : 150, () -> digest(digest));
        }
        for (String name : List.of("MD5", "SHA1", "SHA256", "SHA512", "SHA3-256")) {
            Mac mac = Mac.getInstance("Hmac" + name);
            Trials.run("Hmac" + name, 50, () -> {
                mac.init(new SecretKeySpec(Trials.bytes(1 + Trials.length(200)), "raw"));
                return mac.doFinal(Trials.bytes(Trials.length(500)));
            });
        }
        for (String name : List.of("SHA1", "SHA224", "SHA256", "SHA384", "SHA512")) {
            SecretKeyFactory factory = SecretKeyFactory.getInstance("PBKDF2WithHmac" + name);
            Trials.run("PBKDF2 " + name, 25, () -> {
                char[] password = "p\u00e4ss".repeat(Trials.length(40)).toCharArray();
                var request = new PBEKeySpec(password, Trials.bytes(Trials.length(150)), Trials.length(300), Trials.length(2000));
                return factory.generateSecret(request).getEncoded();
            });
        }
        for (Supplier<Checksum> kind : List.<Supplier<Checksum>>of(CRC32::new, CRC32C::new, Adler32::new)) {
            Trials.run(kind.get().getClass().getSimpleName(), 150, () -> checksum(kind.get()));
        }
    }
}
