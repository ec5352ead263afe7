import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Jobs that spend their time inside the JDK's library. Without an argument it lists them; with one, it runs that job
 * and prints a checksum. Each is timed as a whole process, so there are no lambdas here for `java` to link.
 */
public class LibraryJobs {
    static final String JOBS = """
        sha256 sha1-md5 sha512 sha3 crc32c adler32-crc32 pbkdf2-hmac aes-gcm aes-cbc-ctr chacha20-poly1305 base64
        charsets big-integers rsa ecdsa x25519-ed25519 sort-search string-scanning""";

    static final Random RANDOM = new Random(1);
    /** As much as a program reads from a file at once. */
    static final byte[] BLOCK = randomBytes(16 << 10);

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            System.out.println(String.join("\n", JOBS.split("\\s+")));
            return;
        }
        System.out.println(switch (args[0]) {
            case "sha256" -> digest("SHA-256", 200);
            case "sha1-md5" -> digest("SHA-1", 80) + digest("MD5", 60);
            case "sha512" -> digest("SHA-512", 100);
            case "sha3" -> digest("SHA3-256", 50);
            case "crc32c" -> checksum(new CRC32C(), 10_000);
            case "adler32-crc32" -> checksum(new Adler32(), 2000) + checksum(new CRC32(), 2000);
            case "pbkdf2-hmac" -> hashPassword(200_000) + authenticate(100_000);
            case "aes-gcm" -> encrypt("AES/GCM/NoPadding", 16);
            case "aes-cbc-ctr" -> encrypt("AES/CBC/PKCS5Padding", 40) + encrypt("AES/CTR/NoPadding", 40);
            case "chacha20-poly1305" -> encrypt("ChaCha20-Poly1305", 12);
            case "base64" -> base64(200);
            case "charsets" -> charsets(2000);
            case "big-integers" -> bigIntegers(30_000);
            case "rsa" -> sign(keys("RSA", new RSAKeyGenParameterSpec(2048, RSAKeyGenParameterSpec.F4)), "SHA256withRSA", 40);
            case "ecdsa" -> sign(keys("EC", new ECGenParameterSpec("secp256r1")), "SHA256withECDSA", 40);
            case "x25519-ed25519" -> agree(100) + sign(keys("Ed25519", NamedParameterSpec.ED25519), "Ed25519", 40);
            case "sort-search" -> sortAndSearch(500_000);
            case "string-scanning" -> scan(1000);
            default -> throw new IllegalArgumentException(args[0]);
        });
    }

    static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static int blocksIn(int megabytes) {
        return megabytes * ((1 << 20) / BLOCK.length);
    }

    static long digest(String algorithm, int megabytes) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        for (int i = 0; i < blocksIn(megabytes); i++) {
            digest.update(BLOCK);
        }
        return Arrays.hashCode(digest.digest());
    }

    static long checksum(Checksum checksum, int megabytes) {
        for (int i = 0; i < blocksIn(megabytes); i++) {
            checksum.update(BLOCK, i % 8, BLOCK.length - 8);
        }
        return checksum.getValue();
    }

    static long hashPassword(int iterations) throws GeneralSecurityException {
        PBEKeySpec password = new PBEKeySpec("correct horse".toCharArray(), randomBytes(16), iterations, 256);
        return Arrays.hashCode(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(password).getEncoded());
    }

    static long authenticate(int messages) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(randomBytes(32), "HmacSHA256"));
        long sum = 0;
        for (int i = 0; i < messages; i++) {
            mac.update(BLOCK, i % 1000, 200);
            sum += mac.doFinal()[0];
        }
        return sum;
    }

    /** Encrypts and decrypts one block after another, each under its own nonce, as a protocol does. */
    static long encrypt(String transformation, int megabytes) throws GeneralSecurityException {
        Cipher sender = Cipher.getInstance(transformation);
        Cipher receiver = Cipher.getInstance(transformation);
        boolean isAes = transformation.startsWith("AES");
        boolean isGcm = transformation.contains("GCM");
        SecretKeySpec key = new SecretKeySpec(randomBytes(32), isAes ? "AES" : "ChaCha20");
        long sum = 0;
        for (int i = 0; i < blocksIn(megabytes); i++) {
            byte[] nonce = randomBytes(isAes && !isGcm ? 16 : 12);
            AlgorithmParameterSpec parameters = isGcm ? new GCMParameterSpec(128, nonce) : new IvParameterSpec(nonce);
            sender.init(Cipher.ENCRYPT_MODE, key, parameters);
            receiver.init(Cipher.DECRYPT_MODE, key, parameters);
            byte[] sealed = sender.doFinal(BLOCK);
            require(Arrays.equals(receiver.doFinal(sealed), BLOCK));
            sum += sealed[sealed.length - 1];
        }
        return sum;
    }

    static long base64(int megabytes) {
        long sum = 0;
        for (int i = 0; i < blocksIn(megabytes); i++) {
            String text = (i % 2 == 0 ? Base64.getEncoder() : Base64.getUrlEncoder()).encodeToString(BLOCK);
            sum += (i % 2 == 0 ? Base64.getDecoder() : Base64.getUrlDecoder()).decode(text)[i % BLOCK.length];
        }
        return sum;
    }

    static String prose(int length, String... words) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(words[RANDOM.nextInt(words.length)]).append(RANDOM.nextInt(14) == 0 ? '\n' : ' ');
        }
        return text.toString();
    }

    static long charsets(int rounds) throws Exception {
        String english = prose(8000, "the", "quick", "brown", "fox", "jumps");
        String french = prose(8000, "le", "caf\u00e9", "pr\u00e8s", "de", "la", "gare");
        String mixed = prose(8000, "price", "\u20ac", "\u6771\u4eac", "\u043c\u0438\u0440", "\ud83d\ude00", "and");
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            for (String text : new String[] {english, french, mixed}) {
                sum += new String(text.getBytes(UTF_8), UTF_8).length();
            }
            sum += new String(english.getBytes(US_ASCII), US_ASCII).length();
            sum += new String(french.getBytes(ISO_8859_1), ISO_8859_1).length();
            if (i % 4 == 0) {
                ByteBuffer bytes = UTF_8.newEncoder().encode(CharBuffer.wrap(french.toCharArray()));
                sum += UTF_8.newDecoder().decode(bytes).length() + mixed.getBytes(UTF_16LE).length;
            }
        }
        return sum;
    }

    static BigInteger product(int from, int to) {
        int middle = (from + to) / 2;
        return from == to ? BigInteger.valueOf(from) : product(from, middle).multiply(product(middle + 1, to));
    }

    static long bigIntegers(int count) {
        BigInteger factorial = product(1, count);
        String digits = factorial.toString();
        BigInteger modulus = new BigInteger(2048, RANDOM).setBit(0);
        BigInteger power = factorial.add(BigInteger.ONE).mod(modulus);
        for (int i = 0; i < 10; i++) {
            power = power.modPow(modulus.shiftRight(i), modulus);
        }
        BigInteger parsed = new BigInteger(digits.substring(0, 20_000));
        return digits.hashCode() + power.intValue() + parsed.sqrt().intValue() + parsed.gcd(modulus).intValue();
    }

    /** The same keys on every run. */
    static KeyPair keys(String algorithm, AlgorithmParameterSpec parameters) throws GeneralSecurityException {
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(randomBytes(16));
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(parameters, seeded);
        return generator.generateKeyPair();
    }

    static long sign(KeyPair keys, String algorithm, int messages) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(algorithm);
        for (int i = 0; i < messages; i++) {
            signature.initSign(keys.getPrivate());
            signature.update(BLOCK, i, 500);
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            signature.update(BLOCK, i, 500);
            require(signature.verify(signed));
        }
        return Arrays.hashCode(keys.getPublic().getEncoded());
    }

    static long agree(int handshakes) throws GeneralSecurityException {
        KeyPair server = keys("X25519", NamedParameterSpec.X25519);
        KeyAgreement agreement = KeyAgreement.getInstance("X25519");
        long sum = 0;
        for (int i = 0; i < handshakes; i++) {
            agreement.init(server.getPrivate());
            agreement.doPhase(keys("X25519", NamedParameterSpec.X25519).getPublic(), true);
            sum += Arrays.hashCode(agreement.generateSecret());
        }
        return sum;
    }

    static long sortAndSearch(int length) {
        ByteBuffer noise = ByteBuffer.wrap(randomBytes(8 * length));
        int[] ints = new int[2 * length];
        long[] longs = new long[length];
        double[] doubles = new double[length];
        noise.asIntBuffer().get(ints);
        noise.asLongBuffer().get(longs);
        noise.asDoubleBuffer().get(doubles);
        int[] keys = Arrays.copyOf(ints, length);
        Arrays.sort(ints);
        Arrays.sort(longs);
        Arrays.sort(doubles);
        long sum = Arrays.hashCode(longs) + Arrays.hashCode(doubles);
        for (int key : keys) {
            sum += Arrays.binarySearch(ints, key);
        }
        return sum;
    }

    static long scan(int rounds) {
        String latin = prose(60_000, "GET", "POST", "/index.html", "200", "404", "Mozilla/5.0", "from", "10.0.0.7");
        String wide = latin + "\u20ac";
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            String text = (i % 4 == 0 ? wide : latin).substring(i);
            String other = text.replace('7', '8');
            for (int at = 0; (at = text.indexOf('\n', at) + 1) > 0; ) {
                sum++;
            }
            sum += text.indexOf("404 from Mozilla/5.0 POST 200 GET") + text.lastIndexOf('#') + text.hashCode();
            sum += text.compareTo(other) + (other.replace('8', '7').equals(text) ? 1 : 0);
            if (i % 10 == 0) {
                sum += text.split("\n").length + text.toLowerCase(Locale.ROOT).replace("get", "put").length();
            }
        }
        return sum;
    }

    static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }
}
