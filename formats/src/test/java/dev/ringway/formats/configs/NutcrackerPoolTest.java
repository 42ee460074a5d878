package dev.ringway.formats.configs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Node;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NutcrackerPoolTest {
    private static List<NutcrackerPool> parse(String text) {
        return NutcrackerPool.parse(new TextFile("n.yml", text));
    }

    @Test
    void readsEachPoolWithItsSettingsAsWritten() {
        List<NutcrackerPool> pools = parse("""
                alpha:
                  redis_auth: 007
                  hash: murmur
                  hash_tag: "{}"
                  servers:
                   - 10.0.0.1:6379:2 one
                   - /run/redis.sock:1
                   - ::1:6380:1
                beta:
                  distribution: random
                """);

        assertThat(pools).extracting(NutcrackerPool::name).containsExactly("alpha", "beta");
        assertThat(pools.get(0).settings().field("redis_auth").text()).isEqualTo("007");
        assertThat(pools.get(0).placement().scheme())
                .hasToString("twemproxy (distribution=ketama, hash=murmur, hash_tag={})");
        assertThat(pools.get(0).placement().topology().nodes())
                .containsExactly(
                        Node.of("one").withAddress("10.0.0.1:6379").withWeight(2),
                        Node.of("/run/redis.sock"),
                        Node.of("::1:6380"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            distribution: random             | twemproxy (distribution=ketama, hash=fnv1a_64)
            distribution: ring~  points: 50  | ring (hash=xxh3, points=50)
            distribution: multi-probe        | multi-probe (hash=xxh3, probes=21)
            """)
    void aPoolCanBeRunWithAnotherDistribution(String settings, String scheme) {
        String pool = "pool:\n  servers: [h:1:1]\n  " + settings.replace('~', '\n');
        assertThat(parse(pool).get(0).placement().scheme()).hasToString(scheme);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            distribution: rings                  | n.yml:2: twemproxy's option distribution is 'rings'
            points: 100                          | n.yml:2: twemproxy has no option 'points'
            distribution: ring~  hash: md5       | n.yml:3: ring's option hash is 'md5'
            hash: sha1                           | n.yml:2: twemproxy's option hash is 'sha1'
            hash: md5~    redis_auth hunter2     | n.yml:2: hash must be one word
            redis_auth: *hunter2                 | n.yml:2: YAML aliases
            a: &x hunter2~  redis_auth: *x       | n.yml:3: YAML aliases
            redis_auth: @hunter2                 | n.yml:2: it is not valid YAML
            redis_auth: a: hunter2               | n.yml:2: it is not valid YAML
            servers: []                          | n.yml:2: the pool lists no servers
            servers:~  - h:1:1 a hunter2         | n.yml:3: a server is host:port:weight
            servers:~  - me:hunter2@h:1:1        | n.yml:3: a server is host:port:weight
            servers:~  - h:6379                  | n.yml:3: a server is host:port:weight
            servers:~  - h:1:0                   | n.yml:3: twemproxy refuses a server of weight 0
            servers:~  - h:70000:1               | n.yml:3: a server's port
            servers:~  - h:11211:1~  - i:1:1 h   | n.yml:4: to twemproxy, h:11211 and h have the same name
            """)
    void refusesWithTheLineAndWithoutThePassword(String settings, String message) {
        assertThatThrownBy(() -> parse("pool:\n  " + settings.replace('~', '\n') + "\n")
                        .get(0)
                        .placement())
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("hunter2");
    }
}
