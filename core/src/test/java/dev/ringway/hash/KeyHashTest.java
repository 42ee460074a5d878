package dev.ringway.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashTest {
    private static final KeyHash CRC = KeyHash.of("crc", bytes -> {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    });
    private static final List<KeyHash> HASHES = List.of(
            KeyHash.xxh3(), KeyHash.murmur3(), KeyHash.fnv1a(), KeyHash.xxh3().withHashTags(), CRC);

    @Test
    void matchesThePublishedValues() {
        assertThat(KeyHash.xxh3().hash("")).isEqualTo(0x2d06800538d394c2L);
        assertThat(KeyHash.murmur3().hash("hello")).isEqualTo(0xcbd8a7b341bd9b02L);
        assertThat(KeyHash.fnv1a().hash("foobar")).isEqualTo(SplitMix.mix(0x85944171f73967e8L));
        assertThat(SplitMix.draw(7, 1)).isEqualTo(new SplittableRandom(7).nextLong());
    }

    @Property(seed = "1")
    void everyKindOfKeyStandsForItsUtf8Bytes(@ForAll String key) {
        assertSameAsBytes(key);
    }

    @Property(seed = "1")
    void aNumberIsItsDecimalText(@ForAll long key) {
        HASHES.forEach(hash -> assertThat(hash.hash(key)).isEqualTo(hash.hash(Long.toString(key))));
    }

    // The fast path reads a word at a time from a reused buffer, so every length and place matters.
    @Test
    void oneOddCharacterIsSeenWhereverItStands() {
        for (String odd : List.of("a", "é", "Ā", "🚀", "\ud800", "{", "\0")) {
            for (int length = 0; length < 40; length++) {
                for (int at = 0; at <= length; at++) {
                    assertSameAsBytes("k".repeat(at) + odd + "}".repeat(length - at));
                }
            }
            assertSameAsBytes("k".repeat(4095) + odd);
            assertSameAsBytes("k".repeat(100_000) + odd);
        }
    }

    @ParameterizedTest
    @CsvSource({"{a}b,a", "x{a}{b},a", "{{a}},{a", "a{}{b},a{}{b}", "a{b,a{b", "}a{,}a{", "a,a", "{é}x,é"})
    void aTagIsHashedInPlaceOfItsKey(String key, String hashed) {
        assertThat(KeyHash.xxh3().withHashTags().hash(key))
                .isEqualTo(KeyHash.xxh3().hash(hashed));
    }

    @Test
    void aUsersHashOf32BitsCoversTheCircle() {
        assertThat(new SplittableRandom(1)
                        .longs(1000)
                        .map(key -> CRC.hash(key) >>> 60)
                        .distinct())
                .hasSize(16);
    }

    @Test
    void hashesAreEqualOnlyIfTheyAgree() {
        assertThat(KeyHash.named("XXH3").withHashTags())
                .isEqualTo(KeyHash.xxh3().withHashTags());
        assertThat(KeyHash.xxh3()).isNotEqualTo(KeyHash.xxh3().withHashTags());
        assertThat(CRC.withHashTags())
                .isNotEqualTo(KeyHash.of("crc", bytes -> 0).withHashTags());
        assertThatThrownBy(() -> KeyHash.named("md4")).hasMessageContaining("md4", "xxh3");
    }

    private static void assertSameAsBytes(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 3).position(3);
        direct.duplicate().put(bytes);
        ByteBuffer slice = ByteBuffer.wrap(("..." + key).getBytes(UTF_8))
                .position(1)
                .slice()
                .position(2);
        for (KeyHash hash : HASHES) {
            assertThat(List.of(
                            hash.hash(key), hash.hash(direct), hash.hash(slice), hash.hash(slice.asReadOnlyBuffer())))
                    .containsOnly(hash.hash(bytes));
        }
        assertThat(direct.position()).isEqualTo(3);
    }
}
