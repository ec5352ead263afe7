import java.security.*;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

public class Ciphers {
    public static void main(String[] args) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        HexFormat hex = HexFormat.of();
        byte[] text = "attack at dawn".getBytes("UTF-8");
        for (String name : new String[] {"SHA3-256", "BLAKE2B-256", "WHIRLPOOL"}) {
            System.out.println(hex.formatHex(MessageDigest.getInstance(name, "BC").digest(text)));
        }
        Cipher cipher = Cipher.getInstance("Twofish/GCM/NoPadding", "BC");
        byte[] key = SCrypt.generate(text, text, 1024, 4, 1, 32);
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "Twofish"), new IvParameterSpec(new byte[12]));
        System.out.println(hex.formatHex(cipher.doFinal(text)));
        KeyPair pair = KeyPairGenerator.getInstance("EC", "SunEC").generateKeyPair();
        Signature signer = Signature.getInstance("SHA256withECDSA", "BC");
        signer.initSign(pair.getPrivate());
        signer.update(text);
        Signature checker = Signature.getInstance("SHA256withECDSA", "SunEC");
        checker.initVerify(pair.getPublic());
        checker.update(text);
        System.out.println(checker.verify(signer.sign()));
    }
}
