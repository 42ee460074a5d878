package dev.ringway.datatypes.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.testing.Fuzz;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DumpTest {
    // {a: 5, b: -300}, as Redis 6 and as Redis 7 pack it.
    private static final String ZIPLIST =
            "0d17" + "1700000012000000" + "0400" + "000161" + "03f6" + "020162" + "03c0d4fe" + "ff";
    private static final String LISTPACK = "1012" + "120000000400" + "816102" + "0501" + "816202" + "ded402" + "ff";
    private static final String COMPRESSED = "00c3050c" + "0061e00200";

    private static byte[] read(String hex) {
        return RdbReader.read(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    private static byte[] hashOf(String... parts) {
        HashWriter hash = new HashWriter(0);
        Stream.of(parts).forEach(part -> hash.add(part.getBytes(ISO_8859_1)));
        return hash.stored();
    }

    @Test
    void aFieldThatComesTwiceIsRefused() {
        byte[] payload = Dump.of(hashOf("a", "1", "b", "2", "a", "3"));
        assertThatThrownBy(() -> Dump.restore(payload)).hasMessageContaining("Bad data format");
    }

    @Test
    void storedValuesKeepTheirEncodingForGood() {
        assertThat(Type.STRING.store("hi".getBytes(ISO_8859_1), 0, 2))
                .asHexString()
                .isEqualTo("006869");
        assertThat(hashOf("", "x", "f", "v".repeat(130)))
                .asHexString()
                .isEqualTo("01" + "00" + "0178" + "0166" + "8201" + "76".repeat(130));
    }

    @Test
    void packedHashesAndCompressedStringsAreRead() {
        assertThat(read(ZIPLIST)).isEqualTo(hashOf("a", "5", "b", "-300"));
        assertThat(read(LISTPACK)).isEqualTo(read(ZIPLIST));
        assertThat(read(COMPRESSED)).asHexString().isEqualTo("00" + "61".repeat(12));
    }

    @Test
    void aChangedByteOrAHugeLengthIsRefused() {
        byte[] payload = Dump.of(read(LISTPACK));
        payload[3] ^= 1;
        assertThatThrownBy(() -> Dump.restore(payload)).hasMessageContaining("checksum");
        assertThatThrownBy(() -> read("00c301807fffffff00")).hasMessageContaining("maximum allowed size");
    }

    @Test
    void anyPayloadIsRefusedOrSurvivesARoundTrip() {
        List<byte[]> samples = Stream.of(ZIPLIST, LISTPACK, COMPRESSED, "0402016101620163c105ff")
                .map(HexFormat.of()::parseHex)
                .toList();
        Fuzz.run(samples, 30_000, bytes -> {
            byte[] stored;
            try {
                stored = RdbReader.read(ByteBuffer.wrap(bytes));
            } catch (Refusal refusal) {
                return;
            }
            assertThat(Dump.restore(Dump.of(stored))).isEqualTo(stored);
        });
    }
}
