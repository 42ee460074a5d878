package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.config.ProxyConfig;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    private static final ProxyConfig.Source SOURCE = new ProxyConfig.Source(Path.of("f"));
    private static final String EVERY_SETTING = """
            alpha:
              listen: /tmp/alpha 0666
              hash: murmur
              hash_tag: "{}"
              distribution: random
              timeout: 400
              backlog: 1024
              client_connections: 50
              redis: true
              tcpkeepalive: true
              reuseport: false
              redis_auth: hunter2
              redis_db: 3
              preconnect: false
              auto_eject_hosts: true
              server_connections: 4
              server_retry_timeout: 2000
              server_failure_limit: 1
              servers:
               - localhost:6379:1 one
            """;

    private static ProxyConfig parse(String text) {
        return SOURCE.parse(new TextFile("f", text));
    }

    @Test
    void everySettingOfTwemproxyIsTakenAndEachDifferenceIsNamed() {
        ProxyConfig config = parse(EVERY_SETTING);
        assertThat(String.join("\n", config.notes()))
                .contains("random", "server_connections", "preconnect", "server_retry_timeout", "client_connections");
        assertThat(config.pools().get(0).listening().mode()).isEqualTo(0b110_110_110);
        assertThat(config.toString()).doesNotContain("hunter2");
        assertThat(parse("\uFEFF" + EVERY_SETTING.replace("\n", "\r\n")).notes())
                .isEqualTo(config.notes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeot: 1                          | unknown setting 'timeot'
            redis_auth hunter2: x              | unknown setting 'redis_auth'
            timeout: soon                      | whole number
            redis: yes                         | true or false
            cache: maybe                       | true or false
            redis_auth: hunter2                | needs redis: true
            client_auth: ""                    | cannot be empty
            listen_tls: {certificate: a.crt}   | both a certificate and its key
            server_tls: {ca: missing.crt}      | no such file
            max_request_mb: 513                | from 1 to 512
            """)
    void aBadSettingIsRefusedWithItsLine(String line, String cause) {
        assertThatThrownBy(() -> parse("p:\n  listen: 127.0.0.1:1\n  " + line + "\n  servers: [h:1:1]\n"))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("f:3: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aCacheThatSharesADatabaseWithAPoolThatIsNoneIsRunAsNone() {
        String other = "beta:\n  listen: 127.0.0.1:1\n  redis: true\n  redis_db: 3\n  servers: [127.0.0.1:6379:1]\n";
        String cache = EVERY_SETTING + "  cache: true\n";
        assertThat(parse(cache + other).pools()).noneMatch(PoolConfig::cache);
        assertThat(parse(cache + other.replace("db: 3", "db: 4")).pools().get(0).cache())
                .isTrue();
    }

    @Test
    void onlyAWrittenSettingMakesACacheAndTheCheckSaysWhatItWouldAdd() {
        for (String text : List.of(EVERY_SETTING, "p:\n  listen: h:1\n  miss_lease: 9\n  servers: [h:2:1]\n")) {
            assertThat(parse(text).pools()).noneMatch(PoolConfig::cache);
            assertThat(parse(text).notes()).anyMatch(note -> note.contains("With cache: true"));
            assertThat(parse(text + "  cache: true\n").pools()).allMatch(PoolConfig::cache);
            assertThat(parse(text + "  cache: false\n").notes()).noneMatch(note -> note.contains("cache: true"));
        }
    }

    @Test
    void theExamplesAreValid() {
        for (String name : List.of("proxy-redis", "proxy-memcached", "proxy-map")) {
            String map = name.endsWith("map") ? "map.json" : null;
            assertThat(new ProxyConfig.Source(Checkout.path("examples/" + name + ".yml"), map, null)
                            .read()
                            .pools())
                    .allMatch(PoolConfig::cache);
        }
    }

    @Test
    void anyTextIsReadOrRefusedInWords() {
        Fuzz.run(
                List.of(Bytes.of(EVERY_SETTING), Bytes.of("p:\n  listen: h:1\n  map: a\n  server_tls: {}\n")),
                2000,
                input -> {
                    try {
                        assertThat(SOURCE.parse(TextFile.decode("f", input)).pools())
                                .isNotEmpty();
                    } catch (InputException e) {
                        assertThat(e).hasMessageStartingWith("f");
                    }
                });
    }
}
