package dev.ringway.store.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One side's part in proving that two members share the secret, which never travels.
 *
 * <ol>
 *   <li>The caller gives the format's version, the cluster, both members and a random number.
 *   <li>The other answers with a random number.
 *   <li>The caller gives an HMAC of both messages. It proves itself first, so that a stranger who only calls gets
 *       nothing to guess the secret from.
 *   <li>The other gives its own HMAC, by the secret that the caller used.
 * </ol>
 */
final class Handshake {
    /** Of the frames and of forwarded jobs. The protocol's messages have a version of their own. */
    static final int VERSION = 1;

    static final int MAX_MESSAGE_BYTES = 2048;
    private static final int NONCE_BYTES = 16;
    private static final String HMAC = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Credentials self;
    private final ByteArrayOutputStream transcript = new ByteArrayOutputStream();
    private final boolean calling;
    private final List<String> secrets;
    private long peer;
    private int heard;

    /** {@code peer} is the member to call, or 0 to answer whoever calls. */
    Handshake(Credentials self, long peer) {
        this.self = self;
        this.peer = peer;
        calling = peer != 0;
        List<String> known = self.secrets().isEmpty() ? List.of("") : self.secrets();
        secrets = calling ? known.subList(0, 1) : known;
    }

    /** Returns the caller's first message. */
    byte[] open() {
        return record(new ByteWriter()
                .int8(VERSION)
                .sized(self.cluster().getBytes(UTF_8), 0)
                .int64(self.member())
                .int64(peer)
                .sized(nonce(), 0)
                .toBytes());
    }

    /**
     * Takes the other side's message, and returns the answer if one is due.
     *
     * @throws FormatException with the reason to refuse the other side
     */
    byte @Nullable [] hear(byte[] message) {
        if (heard == 0) {
            record(message);
            byte[] answer = calling ? proof(secrets.get(0), true) : greet(new ByteReader(message));
            heard++;
            return answer;
        }
        String shared = secrets.stream()
                .filter(secret -> MessageDigest.isEqual(message, proof(secret, !calling)))
                .findFirst()
                .orElseThrow(() -> new FormatException("the two nodes have different secrets"));
        heard++;
        return calling ? null : proof(shared, false);
    }

    private byte[] greet(ByteReader hello) {
        int version = hello.int8();
        if (version != VERSION) {
            throw new FormatException(
                    "the caller speaks version " + version + " of the peer protocol, and the called node " + VERSION);
        }
        if (!new String(hello.sized(0, MAX_MESSAGE_BYTES), UTF_8).equals(self.cluster())) {
            throw new FormatException("the two nodes belong to different clusters");
        }
        peer = hello.int64();
        if (hello.int64() != self.member() || peer <= self.member()) {
            throw new FormatException("another member now has the address that was called");
        }
        return record(nonce());
    }

    boolean isDone() {
        return heard == 2;
    }

    long peer() {
        return peer;
    }

    private byte[] record(byte[] message) {
        transcript.writeBytes(message);
        return message;
    }

    private static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    private byte[] proof(String secret, boolean byCaller) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(("ringway store " + secret).getBytes(UTF_8), HMAC));
            mac.update((byte) (byCaller ? 1 : 2));
            return mac.doFinal(transcript.toByteArray());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + HMAC, e);
        }
    }
}
