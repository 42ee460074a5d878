package dev.ringway.membership.gossip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Proves that a message comes from someone who knows the secret. Thread-safe. */
final class Seal {
    static final int LENGTH = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final int SHORTEST_SECRET = 16;

    private final SecretKeySpec key;

    Seal(String secret) {
        if (secret.length() < SHORTEST_SECRET) {
            throw new IllegalArgumentException("gossip's secret needs at least " + SHORTEST_SECRET + " characters");
        }
        key = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    }

    byte[] of(byte[] message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java has no " + ALGORITHM, e);
        }
    }

    boolean fits(byte[] seal, byte[] message) {
        return MessageDigest.isEqual(seal, of(message));
    }
}
