package dev.ringway.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.testing.Fuzz;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisUrlTest {
    @ParameterizedTest
    @CsvSource({
        "my_redis, my_redis:6379 false [] [] -1",
        "[::1]:7000/3, [::1]:7000 false [] [] 3",
        "redis://:p%40ss+word@cache/, cache:6379 false [] [p@ss+word] -1",
        "redis://secret@cache:1, cache:1 false [] [secret] -1",
        "REDISS://ada:a:b@c/d@cache:6380/0, cache:6380 true [ada] [a:b@c/d] 0"
    })
    void readsWhatRedisCliReads(String text, String expected) {
        RedisUrl url = RedisUrl.parse(text);
        assertThat("%s %s [%s] [%s] %d"
                        .formatted(
                                url,
                                url.tls(),
                                url.user(),
                                url.password(),
                                url.database().orElse(-1)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"redis://:secret@cache:99999", "redis://:secret%zz@cache", "http://cache", "/tmp/secret", ""})
    void refusesWithoutQuoting(String text) {
        assertThatThrownBy(() -> RedisUrl.parse(text))
                .isInstanceOf(CommandFailure.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void readsOrRefusesAnything() {
        Fuzz.run(List.of("rediss://ada:p%40ss@[::1]:6380/2".getBytes(UTF_8)), 2000, text -> {
            try {
                assertThat(RedisUrl.parse(new String(text, UTF_8)).address().port())
                        .isPositive();
            } catch (CommandFailure e) {
                assertThat(e.status()).isEqualTo(CommandFailure.BAD_INPUT);
            }
        });
    }
}
