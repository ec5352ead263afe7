// trace: no
// stress: 3001
import java.math.BigInteger;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.EdDSAParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.XECPublicKeySpec;
import java.util.List;
import javax.crypto.KeyAgreement;

/** Keys, signatures and shared secrets on each curve, from a seeded generator, with forged and degenerate ones. */
public class PublicKeys {
    static SecureRandom random() throws Exception {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(Trials.RANDOM.nextLong() | 1);
        return random;
    }

    static KeyPair keys(String algorithm, AlgorithmParameterSpec parameters) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(parameters, random());
        return generator.generateKeyPair();
    }

    static Object sign(Signature signature, KeyPair keys) throws Exception {
        byte[] message = Trials.bytes(Trials.length(300));
        signature.initSign(keys.getPrivate(), random());
        signature.update(message);
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        signature.update(message);
        if (!signature.verify(signed)) {
            throw new AssertionError(signature.getAlgorithm());
        }
        signature.update(message);
        signature.update((byte) 0);
        return Trials.all(keys.getPublic().getEncoded(), signed, signature.verify(signed));
    }

    static Object agree(String algorithm, KeyPair own, PublicKey other) throws Exception {
        KeyAgreement agreement = KeyAgreement.getInstance(algorithm);
        agreement.init(own.getPrivate());
        agreement.doPhase(other, true);
        return agreement.generateSecret();
    }

    public static void main(String[] args) {
        for (String name : List.of("secp256r1", "secp384r1", "secp521r1")) {
            var curve = new ECGenParameterSpec(name);
            Trials.run("ECDSA " + name, 12, () -> sign(Signature.getInstance("SHA256withECDSA"), keys("EC", curve)));
            Trials.run("ECDH " + name, 12, () -> agree("ECDH", keys("EC", curve), keys("EC", curve).getPublic()));
            Trials.run("off " + name, 2, () -> {
                KeyPair own = keys("EC", curve);
                var key = (ECPublicKey) own.getPublic();
                var point = new ECPoint(key.getW().getAffineX(), key.getW().getAffineY().flipBit(3));
                return agree("ECDH", own, KeyFactory.getInstance("EC").generatePublic(new ECPublicKeySpec(point, key.getParams())));
            });
        }
        for (var curve : List.of(NamedParameterSpec.X25519, NamedParameterSpec.X448)) {
            Trials.run(curve.getName(), 30, () -> {
                BigInteger u = Trials.oneOf(new BigInteger(1, Trials.bytes(56)), BigInteger.valueOf(Trials.RANDOM.nextInt(4)));
                KeyPair own = keys("XDH", curve);
                PublicKey other = KeyFactory.getInstance("XDH").generatePublic(new XECPublicKeySpec(curve, u));
                return Trials.all(own.getPublic().getEncoded(), agree("XDH", own, other));
            });
        }
        for (var curve : List.of(NamedParameterSpec.ED25519, NamedParameterSpec.ED448)) {
            Trials.run(curve.getName(), 12, () -> {
                Signature signature = Signature.getInstance("EdDSA");
                signature.setParameter(Trials.oneOf(new EdDSAParameterSpec(false), new EdDSAParameterSpec(true, Trials.bytes(5))));
                return sign(signature, keys("EdDSA", curve));
            });
        }
        var rsa = new RSAKeyGenParameterSpec(1024, RSAKeyGenParameterSpec.F4);
        Trials.run("RSA", 2, () -> sign(Signature.getInstance("SHA256withRSA"), keys("RSA", rsa)));
    }
}
