package dev.ringway.membership.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.Pem;
import dev.ringway.testing.Fuzz;
import dev.ringway.testing.Program;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    @Test
    void anAddressListsServersAndAPath() {
        assertThat(HomeAddress.parse("ZK://a,b:1,[::1]/x/y/")).hasToString("zk://a:2181,b:1,[::1]:2181/x/y");
        assertThatThrownBy(() -> Home.open("etcd://127.0.0.1/x")).hasMessageContaining("ringway-membership-etcd");
        Fuzz.run(List.of("etcd://a:1,[::1]:2379/ring.way/b".getBytes(UTF_8)), 5_000, input -> {
            try {
                HomeAddress read = HomeAddress.parse(new String(input, UTF_8));
                assertThat(HomeAddress.parse(read.toString())).isEqualTo(read);
            } catch (InputException e) {
                assertThat(e.getMessage()).doesNotContain("@");
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zk://a",
                "zk://a/",
                "zk:///x",
                "zk://a:0/x",
                "zk://a:70000/x",
                "zk://a,/x",
                "zk://a/x/../y",
                "zk://a//x"
            })
    void aBadAddressIsRefused(String where) {
        assertThatThrownBy(() -> HomeAddress.parse(where))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(where);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-256", "ec -pkeyopt ec_paramgen_curve:P-521"})
    void keysAreReadInTheOldFormAndTheNew(String kind, @TempDir Path folder) {
        Program.run(
                folder,
                "sh",
                "-ec",
                "openssl req -x509 -nodes -subj /CN=a -keyout new -out cert -newkey " + kind
                        + "; openssl pkey -in new -traditional -out old; openssl pkey -in new -aes128 -passout pass:word -out locked"
                        + "; openssl req -x509 -nodes -subj /CN=a -keyout other -out unused -newkey " + kind);
        Certificate certificate = Pem.certificates(folder.resolve("cert")).get(0);
        assertThat(secretOf(Pem.privateKey(folder.resolve("old"), certificate)))
                .isEqualTo(secretOf(Pem.privateKey(folder.resolve("new"), certificate)));
        assertThatThrownBy(() -> Pem.privateKey(folder.resolve("locked"), certificate))
                .hasMessageContaining("passphrase");
        assertThatThrownBy(() -> Pem.privateKey(folder.resolve("other"), certificate))
                .hasMessageContaining("belongs to another certificate");
    }

    private static BigInteger secretOf(PrivateKey key) {
        return key instanceof ECPrivateKey curved ? curved.getS() : ((RSAPrivateKey) key).getPrivateExponent();
    }
}
