package dev.ringway.store.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.replication.data.ByteWriter;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class IntroductionTest {
    private static final Set<Protection> STRICT = Set.of(Protection.PASSWORD, Protection.CLIENT_CERTS);

    private final Handshake called = new Handshake(new Credentials("cluster", 1, List.of("secret"), STRICT), 0);
    private final Handshake caller =
            new Handshake(new Credentials("cluster", 2, List.of("secret"), Set.of(Protection.TLS)), 1);

    /** Works out a proof as the first release does. */
    private static byte[] proof(int side, byte[] hello, byte[] greeting) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("ringway store secret".getBytes(UTF_8), "HmacSHA256"));
        mac.update((byte) side);
        mac.update(hello);
        return mac.doFinal(greeting);
    }

    @Test
    void eachSideLearnsTheOthersProtections() {
        caller.hear(called.hear(caller.hear(called.hear(caller.open()))));
        assertThat(caller.introduction().protections()).isEqualTo(STRICT);
        assertThat(called.introduction().protections()).containsExactly(Protection.TLS);
    }

    @Test
    void theProofCoversThem() {
        byte[] greeting = called.hear(caller.open());
        greeting[16] = 0;
        assertThatThrownBy(() -> called.hear(caller.hear(greeting))).hasMessageContaining("different secrets");
    }

    @Test
    void aNodeOfTheFirstReleaseCallsAndAnswersWithoutOne() throws GeneralSecurityException {
        byte[] nonce = new byte[16];
        byte[] oldHello = new ByteWriter()
                .int8(1)
                .sized("cluster".getBytes(UTF_8), 0)
                .int64(2)
                .int64(1)
                .sized(nonce, 0)
                .toBytes();
        byte[] greeting = called.hear(oldHello);
        assertThat(called.hear(proof(1, oldHello, greeting))).isEqualTo(proof(2, oldHello, greeting));
        assertThat(called.introduction().protections()).isEmpty();

        byte[] hello = caller.open();
        assertThat(caller.hear(nonce)).isEqualTo(proof(1, hello, nonce));
        caller.hear(proof(2, hello, nonce));
        assertThat(caller.isDone()).isTrue();
    }
}
