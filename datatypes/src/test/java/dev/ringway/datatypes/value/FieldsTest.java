package dev.ringway.datatypes.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldsTest {
    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private static Viewer into(List<String> texts) {
        return (bytes, from, to) -> texts.add(new String(bytes, from, to - from, ISO_8859_1));
    }

    private static List<String> content(byte @Nullable [] stored) {
        List<String> content = new ArrayList<>();
        for (Hash hash = new Hash(stored); hash.next(); ) {
            hash.showField(into(content));
            hash.showValue(into(content));
        }
        return content;
    }

    @ParameterizedTest
    @CsvSource({"3, 2, 2000", "40, 20, 500", "100000, 60000, 4"})
    void editsLeaveWhatTheyLeaveInAnOrderedMap(int possibleNames, int mostNamed, int rounds) {
        Random random = new Random(1);
        Map<String, String> model = new LinkedHashMap<>();
        byte[] stored = null;
        for (int round = 0; round < rounds; round++) {
            List<String> names = random.ints(1 + random.nextInt(mostNamed), 0, possibleNames)
                    .mapToObj(name -> name == 0 ? "" : name == 1 ? "\u00ff".repeat(200) : "f" + name)
                    .toList();
            Fields fields =
                    new Fields(stored, names.stream().map(FieldsTest::bytes).toArray(byte[][]::new));
            boolean removing = round > 1 && random.nextBoolean();
            List<String> shown = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (int at = 0; at < names.size(); at++) {
                String value = "v".repeat(random.nextInt(140));
                fields.all().get(at).show(into(shown));
                fields.all().get(at).set(removing ? null : bytes(value));
                Stream.ofNullable(removing ? model.remove(names.get(at)) : model.put(names.get(at), value))
                        .forEach(expected::add);
            }
            stored = fields.stored();
            assertThat(shown).isEqualTo(expected);
            assertThat(stored == null).isEqualTo(model.isEmpty());
            assertThat(content(stored))
                    .isEqualTo(model.entrySet().stream()
                            .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                            .toList());
        }
    }

    @Test
    void aHashMayFillTheLimitAndNoMore() {
        int lengths = 1 + 4;
        Fields fields = new Fields(null, bytes("f"));
        fields.first().set(new byte[Type.MAX_CONTENT_BYTES - lengths - 1]);
        assertThat(fields.stored()).hasSize(Type.CONTENT + Type.MAX_CONTENT_BYTES);
        fields.first().set(new byte[Type.MAX_CONTENT_BYTES - lengths]);
        assertThatThrownBy(fields::stored).hasMessageContaining("maximum allowed size");
    }
}
