package dev.ringway.store.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
 *
 * <p>The first two end with an {@link Introduction}, so the HMACs cover it. The first release sends none and ignores it.
 */
public final class Handshake {
    /** What a node says of itself. On the wire it is one byte with a bit for each protection, and eight for the time. */
    public record Introduction(Set<Protection> protections, long uptimeMillis) {}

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
    private Introduction introduction = new Introduction(Set.of(), 0);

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
        return record(introduce(new ByteWriter()
                .int8(VERSION)
                .sized(self.cluster().getBytes(UTF_8), 0)
                .int64(self.member())
                .int64(peer)
                .sized(nonce(), 0)
                .toBytes()));
    }

    /**
     * Takes the other side's message, and returns the answer if one is due.
     *
     * @throws FormatException with the reason to refuse the other side
     */
    byte @Nullable [] hear(byte[] message) {
        if (heard == 0) {
            record(message);
            byte[] answer = calling ? prove(message) : greet(new ByteReader(message));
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

    private byte[] prove(byte[] greeting) {
        readIntroduction(
                new ByteReader(Arrays.copyOfRange(greeting, Math.min(NONCE_BYTES, greeting.length), greeting.length)));
        return proof(secrets.get(0), true);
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
        hello.sized(0, MAX_MESSAGE_BYTES);
        readIntroduction(hello);
        return record(introduce(nonce()));
    }

    @SuppressWarnings("EnumOrdinal") // Protection says that its order is fixed.
    private static int bit(Protection protection) {
        return 1 << protection.ordinal();
    }

    private byte[] introduce(byte[] start) {
        return ByteBuffer.allocate(start.length + 1 + Long.BYTES)
                .put(start)
                .put((byte) self.protections().stream().mapToInt(Handshake::bit).sum())
                .putLong(Monotonic.millis())
                .array();
    }

    private void readIntroduction(ByteReader rest) {
        if (rest.hasMore()) {
            int bits = rest.int8();
            Set<Protection> protections = EnumSet.allOf(Protection.class);
            protections.removeIf(protection -> (bits & bit(protection)) == 0);
            introduction = new Introduction(protections, rest.int64());
        }
    }

    /** Returns what the other side said of itself, which is to be believed only once the handshake is done. */
    Introduction introduction() {
        return introduction;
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
