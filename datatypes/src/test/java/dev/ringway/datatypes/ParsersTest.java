package dev.ringway.datatypes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.datatypes.value.Refusal;
import dev.ringway.testing.Fuzz;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParsersTest {
    private static String text(Random random, int longest, String... pieces) {
        return random.ints(1 + random.nextInt(longest), 0, pieces.length)
                .mapToObj(piece -> pieces[piece])
                .collect(Collectors.joining());
    }

    @Test
    void aPatternMatchesWhatItsRegularExpressionDoes() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String pattern = text(random, 6, "a", "b", "*", "?", "[a-b]", "[^a]");
            String name = text(random, 7, "a", "b", "c");
            assertThat(new Glob(pattern).matches(name))
                    .as("%s on %s", pattern, name)
                    .isEqualTo(name.matches(pattern.replace("?", ".").replace("*", ".*")));
        }
    }

    @Test
    void aLongPatternMatchesWhatItWasMadeFromAndNoMore() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String pattern = text(random, 200, "a", "b", "a", "b", "*", "?", "[^a]");
            String name = pattern.replace("[^a]", "c").replace("?", "d").replace("*", "ab".repeat(round % 3));
            assertThat(new Glob(pattern + "z").matches(name + "z")).as(pattern).isTrue();
            assertThat(new Glob(pattern + "z").matches(name + "zy")).as(pattern).isFalse();
            assertThat(new Glob(pattern + "z*").matches(name + "zy"))
                    .as(pattern)
                    .isTrue();
        }
    }

    @Test
    void aPatternOfManyStarsEnds() {
        assertThat(new Glob("a*".repeat(400) + "b").matches("a".repeat(5000))).isFalse();
    }

    @Test
    void floatsAddAsPeopleExpect() {
        assertThat(LongDouble.parse("0.1", "").plus(LongDouble.parse("0.2", "")))
                .isEqualTo("0.3");
        assertThat(LongDouble.parse("5.0e3", "").plus(LongDouble.parse("0x10", "")))
                .isEqualTo("5016");
    }

    @Test
    void anyTextIsRefusedOrUsed() {
        Fuzz.run(
                Stream.of("-12.5e-3", "0x1.8p4", "infinity", "1e999999999", "[a-\\]*?[^")
                        .map(sample -> sample.getBytes(ISO_8859_1))
                        .toList(),
                10_000,
                bytes -> {
                    String text = new String(bytes, ISO_8859_1);
                    try {
                        assertThat(new Glob(text + "x").matches("")).isFalse();
                        new Glob(text).matches(text);
                        assertThat(LongDouble.parse(text, "").plus(LongDouble.ZERO))
                                .matches("-?\\d+(\\.\\d*[1-9])?");
                    } catch (Refusal refusal) {
                        assertThat(refusal.error()).doesNotContain("null");
                    }
                });
    }
}
