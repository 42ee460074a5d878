package dev.ringway.replication.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.message.Envelope.Header;
import dev.ringway.replication.message.Envelope.Progress;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    private static final int SLOT = 12_182;
    private static final int SLOTS = 16_384;
    private static final long TERM = Term.above(Term.NONE, 7, 2);
    private static final Version VERSION = new Version(TERM, 300);
    private static final Key KEY = Key.of(SLOT, "foo".getBytes(UTF_8));
    private static final KeyRecord RECORD = KeyRecord.of(VERSION, "bar".getBytes(UTF_8), 1_800_000_000_000L);
    private static final KeyRecord INTENT = Row.toIntent(VERSION, List.of(new Row(KEY, RECORD)));
    private static final Header HEADER = new Header(3, 11, -12, 13, new Progress(14, 15), new Progress(16, 17));
    private static final List<Body> BODIES = List.of(
            new Body.Entry(SlotEntry.of(1, 11, -12, 5).handOver(7, 11, -12, 6)),
            new Body.NeedEntry(),
            new Body.Prevote(),
            new Body.Vote(true, TERM, 11),
            new Body.Yield(),
            new Body.Refusal(TERM),
            new Body.Claim(VERSION),
            new Body.Store(KEY, RECORD),
            new Body.Store(Key.intentOf(SLOT), INTENT),
            Body.CONFIRM,
            new Body.Read(KEY, Version.TOP),
            new Body.Erase(KEY, VERSION),
            new Body.Compare(HashRange.ALL, Digest.of(List.of(new Row(KEY, RECORD))), 1),
            Body.ACK,
            new Body.Promise(TERM, KeyRecord.ABSENT),
            new Body.Found(new Sighting(VERSION, false), KeyRecord.tombstone(VERSION)),
            new Body.Listing(new HashRange(5, 600), List.of(new Body.Listed(KEY, RECORD.sighting(), 39))),
            new Body.Split(HashRange.ALL, Collections.nCopies(HashRange.FANOUT, new Digest(1, 2))));

    private static Envelope envelope(List<Body> bodies) {
        return new Envelope(
                HEADER,
                bodies.stream().map(body -> new Message(SLOT, TERM, 1000, body)).toList());
    }

    private static byte[] encode(Envelope envelope) {
        ByteWriter out = new ByteWriter();
        envelope.header().write(out);
        envelope.messages().forEach(message -> message.write(out));
        return out.toBytes();
    }

    private static Envelope decode(byte[] bytes) {
        return Envelope.decode(ByteBuffer.wrap(bytes), SLOTS);
    }

    /** Releases must understand each other during a rolling restart, so these bytes never change. */
    @Test
    void everyKindOfMessageIsWrittenAndReadAsFrozenForFormat1() throws IOException {
        String frozen = Files.readString(Checkout.path("replication/src/test/resources/envelope-format-1.txt"));
        byte[] bytes = HexFormat.of().parseHex(frozen.replace("\n", ""));

        assertThat(encode(envelope(BODIES))).isEqualTo(bytes);
        assertThat(decode(bytes)).isEqualTo(envelope(BODIES));
        assertThat(encode(envelope(List.of()))).hasSize(Header.BYTES);
    }

    @Test
    void anotherFormatIsNamed() {
        assertThatThrownBy(() -> decode(new byte[] {2}))
                .isInstanceOf(FormatException.class)
                .hasMessage("a peer sent a message of format 2, and this release speaks format 1");
    }

    @Test
    void aHugeLengthIsRefusedBeforeAnythingIsAllocated() {
        ByteWriter out = new ByteWriter();
        HEADER.write(out);
        out.int16(SLOT).int64(TERM).count(1).int8(9).count(Integer.MAX_VALUE);

        assertThatThrownBy(() -> decode(out.toBytes())).hasMessage("the data ends too soon at byte 75 of 75");
    }

    @Test
    void damagedEnvelopesAreRefusedOrReadConsistently() {
        List<byte[]> samples = BODIES.stream()
                .map(body -> encode(envelope(List.of(body, body))))
                .toList();
        int[] accepted = {0};
        Fuzz.run(
                samples,
                100_000,
                bytes -> unlessRefused(() -> {
                    Envelope decoded = decode(bytes);
                    assertThat(decode(encode(decoded))).isEqualTo(decoded);
                    accepted[0]++;
                }));
        assertThat(accepted[0]).isBetween(1000, 99_000);
    }

    @Test
    void damagedRecordsAndIntentsAreRefusedOrReadConsistently() {
        Fuzz.run(
                List.of(
                        RECORD.bytes(),
                        INTENT.bytes(),
                        KeyRecord.tombstone(VERSION).bytes()),
                30_000,
                bytes -> unlessRefused(() -> {
                    KeyRecord record = KeyRecord.decode(bytes);
                    if (record.isLive()) {
                        assertThat(KeyRecord.of(record.version(), record.value(), record.deadline()))
                                .isEqualTo(record);
                    }
                    List<Row> rows = Row.fromIntent(SLOT, record);
                    assertThat(Row.fromIntent(SLOT, Row.toIntent(VERSION, rows)))
                            .isEqualTo(rows);
                }));
    }

    private static void unlessRefused(Runnable check) {
        try {
            check.run();
        } catch (FormatException refused) {
            assertThat(refused).hasMessageMatching(".*(at byte|speaks format).*");
        }
    }
}
