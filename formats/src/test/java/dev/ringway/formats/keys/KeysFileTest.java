package dev.ringway.formats.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\n b\t2.5\n",
                "a\t1\r\n b\t2.5",
                "\u00ef\u00bb\u00bfa\r\r b\t 25e-1 \r",
                "\nKey\tRequests\na\t\n\t\n b\t2.5\n\n"
            })
    void readsTheSameHoweverItWasSavedOrSplit(String text) {
        for (int chunk = 1; chunk < 20; chunk++) {
            assertThat(read(text, chunk)).containsExactly("a=1.0", " b=2.5");
        }
    }

    @Test
    void anyOtherByteIsPartOfTheKey() {
        Random random = new Random(1);
        List<String> expected = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            StringBuilder key = new StringBuilder("k");
            random.ints(random.nextInt(200), 0, 256)
                    .filter(c -> c != '\n' && c != '\r')
                    .forEach(key::appendCodePoint);
            expected.add(key + "=" + i + ".0");
            text.append(key).append('\t').append(i).append('\n');
        }
        assertThat(read(text.toString(), 1 << 20)).isEqualTo(expected);
    }

    @Test
    void errorsNameTheLine() {
        for (int chunk = 1; chunk < 9; chunk++) {
            int size = chunk;
            assertThatThrownBy(() -> read("a\r\n\r\nb\tmany\r\n", size))
                    .hasMessageStartingWith("f:3: the weight 'many'");
        }
        assertThatThrownBy(() -> read("a\t-1", 9)).hasMessageStartingWith("f:1: the weight '-1'");
        assertThatThrownBy(() -> read("\u00ff\u00fea\0", 9)).hasMessageContaining("UTF-16");
        assertThat(read("k".repeat(KeysFile.MAX_LINE), 1 << 20)).hasSize(1);
        assertThatThrownBy(() -> read("a\n" + "k".repeat(KeysFile.MAX_LINE + 1), 1 << 20))
                .hasMessageStartingWith("f:2: the line is longer than 1 MiB");
    }

    @Test
    void randomBytesGiveTheSameKeysOrErrorHoweverTheyArrive() {
        Random random = new Random(1);
        String alphabet = "\t\r\n\0k1.e\u00ff\u00fe";
        for (int i = 0; i < 400; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(24), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            assertThat(outcome(text.toString(), 1 + random.nextInt(5))).isEqualTo(outcome(text.toString(), 100));
        }
    }

    private static String outcome(String text, int chunk) {
        try {
            return read(text, chunk).toString();
        } catch (InputException e) {
            return e.getMessage();
        }
    }

    private static List<String> read(String text, int chunk) {
        List<String> keys = new ArrayList<>();
        KeysFile.read(
                "f",
                new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
                    @Override
                    public synchronized int read(byte[] into, int offset, int length) {
                        return super.read(into, offset, Math.min(length, chunk));
                    }
                },
                (key, offset, length, weight) -> keys.add(new String(key, offset, length, ISO_8859_1) + "=" + weight),
                bytes -> {});
        return keys;
    }

    @Test
    void linesThatLookMistakenAreKeysAndGetAWarning() {
        assertThat(warning("key,hits\na,5\nb,7\n")).startsWith("f:2: 'a,5' is one key");
        assertThat(warning("     12 a\n      3 b\n")).startsWith("f:1: '     12 a' is one key");
        assertThat(warning("Hits in May\n\na\t5\nb\t7\n")).startsWith("f:1: 'Hits in May' counts as a key of weight 1");
        assertThat(warning("a\nb \n")).isEqualTo("f:2: 'b ' counts as a key with its spaces");
        assertThat(warning("user:1\nuser:2\t9\n7\ncell:3,4\n")).isEmpty();
    }

    private static String warning(String text) {
        return KeysFile.read(
                        "f",
                        new ByteArrayInputStream(text.getBytes(ISO_8859_1)),
                        (key, offset, length, weight) -> {},
                        bytes -> {})
                .orElse("");
    }
}
