package dev.ringway.store.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final Credentials CALLED = new Credentials("cluster", 1, List.of("secret", "next"));

    private final Handshake called = new Handshake(CALLED, 0);

    private void shake(Handshake caller) {
        caller.hear(called.hear(caller.hear(called.hear(caller.open()))));
    }

    @Test
    void membersThatShareTheSecretKnowEachOther() {
        Handshake caller = new Handshake(new Credentials("cluster", 2, List.of("secret")), 1);
        shake(caller);
        assertThat(caller.isDone() && called.isDone()).isTrue();
        assertThat(called.peer()).isEqualTo(2);
    }

    @Test
    void aCallerMayUseAnySecretThatTheOtherLists() {
        Handshake caller = new Handshake(new Credentials("cluster", 2, List.of("next", "last")), 1);
        shake(caller);
        assertThat(caller.isDone() && called.isDone()).isTrue();
    }

    @Test
    void anyOtherCallerIsToldWhyNot() {
        assertThatThrownBy(() -> shake(new Handshake(new Credentials("other", 2, List.of("secret")), 1)))
                .hasMessageContaining("different clusters");
        assertThatThrownBy(() -> shake(new Handshake(new Credentials("cluster", 9, List.of("secret")), 5)))
                .hasMessageContaining("another member");
        assertThatThrownBy(() -> called.hear(new byte[] {Handshake.VERSION + 1}))
                .hasMessageContaining("version 2");
        assertThatThrownBy(() -> shake(new Handshake(new Credentials("cluster", 2, List.of("wrong")), 1)))
                .hasMessageContaining("different secrets");
        assertThat(called.isDone()).isFalse();
    }

    @Test
    void aProofIsGoodForOneConnectionAndOneDirection() {
        Handshake caller = new Handshake(new Credentials("cluster", 2, List.of("secret")), 1);
        byte[] hello = caller.open();
        byte[] proof = caller.hear(called.hear(hello));
        Handshake later = new Handshake(CALLED, 0);
        later.hear(hello);
        assertThatThrownBy(() -> later.hear(proof)).hasMessageContaining("different secrets");
        assertThatThrownBy(() -> caller.hear(proof)).hasMessageContaining("different secrets");
    }
}
