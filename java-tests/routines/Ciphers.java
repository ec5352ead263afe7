// trace: no
// stress: 3001
import java.nio.ByteBuffer;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Random messages are encrypted and decrypted in random parts: in place, overlapping, and through buffers. */
public class Ciphers {
    static AlgorithmParameterSpec parameters(String name) {
        if (name.equals("ChaCha20")) {
            return new ChaCha20ParameterSpec(Trials.bytes(12), Trials.oneOf(0, 1, 77, Integer.MAX_VALUE));
        }
        return name.contains("ECB") ? null
                : name.contains("GCM") ? new GCMParameterSpec(128, Trials.bytes(Trials.oneOf(12, 12, 7, 40)))
                : new IvParameterSpec(Trials.bytes(name.contains("Poly") ? 12 : name.startsWith("DES") ? 8 : 16));
    }

    static byte[] transform(Cipher cipher, byte[] input) throws Exception {
        int style = Trials.RANDOM.nextInt(5);
        if (style == 0) {
            ByteBuffer output = ByteBuffer.allocateDirect(input.length + 32);
            byte[] result = new byte[cipher.doFinal(ByteBuffer.allocateDirect(input.length).put(input).flip(), output)];
            output.flip().get(result);
            return result;
        }
        if (style == 1) {
            byte[] shared = new byte[input.length + 100];
            System.arraycopy(input, 0, shared, 20, input.length);
            // Only AES copies its input when the output would overtake it.
            int to = cipher.getAlgorithm().startsWith("AES") ? Trials.oneOf(0, 19, 20, 21, 40) : Trials.oneOf(0, 20);
            return Arrays.copyOfRange(shared, to, to + cipher.doFinal(shared, 20, input.length, shared, to));
        }
        byte[] output = new byte[input.length + 64];
        int read = 0;
        int written = 0;
        for (int parts = Trials.RANDOM.nextInt(6); parts > 0; parts--) {
            int length = Math.min(input.length - read, Trials.length(3000));
            written += cipher.update(input, read, length, output, written);
            read += length;
        }
        return Arrays.copyOf(output, written + cipher.doFinal(input, read, input.length - read, output, written));
    }

    static Object roundTrip(String name) throws Exception {
        int keyLength = name.startsWith("AES") ? Trials.oneOf(16, 24, 32) : name.startsWith("DES") ? 8 : 32;
        var key = new SecretKeySpec(Trials.bytes(keyLength), name.split("[/-]")[0]);
        AlgorithmParameterSpec parameters = parameters(name);
        byte[] associated = Trials.bytes(Trials.length(100));
        byte[] message = Trials.bytes(Trials.length(name.matches("DES.*|.*FB.*") ? 500 : 100_000));
        byte[][] results = {message, null, null};
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(mode, key, parameters);
            if (name.contains("GCM") || name.contains("Poly")) {
                cipher.updateAAD(associated, 0, associated.length / 3);
                cipher.updateAAD(ByteBuffer.wrap(associated));
                if (mode == Cipher.DECRYPT_MODE && Trials.RANDOM.nextInt(10) == 0) {
                    results[1][Trials.RANDOM.nextInt(results[1].length)] ^= 1;
                }
            }
            results[mode] = transform(cipher, results[mode - 1]);
        }
        if (!Arrays.equals(message, results[2])) {
            throw new AssertionError(name);
        }
        return results[1];
    }

    public static void main(String[] args) {
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding",
                "AES/CFB/NoPadding", "AES/OFB/NoPadding", "DES/CBC/PKCS5Padding", "DES/CTR/NoPadding", "ChaCha20",
                "ChaCha20-Poly1305")) {
            Trials.run(name, 120, () -> roundTrip(name));
        }
    }
}
