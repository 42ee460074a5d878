package dev.ringway.store.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.datatypes.Glob;
import dev.ringway.net.command.Command;
import dev.ringway.net.resp.Request;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.data.Version;
import dev.ringway.testing.Fuzz;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobTest {
    private static final Single GET = new Single(Command.GET, Request.of("get", "k"), true);
    private static final Watch WATCH = new Watch(List.of(new byte[] {'k'}));
    private static final List<byte[]> SAMPLES = Stream.<Job>of(
                    GET,
                    WATCH,
                    new Exec(List.of(GET), List.of(new Exec.Watched(WATCH, new Version(7, 9))), false),
                    new Page(3, 4, 5, new Page.Query(Page.Action.DELETE, new Glob("a*"), "hash")))
            .map(JobTest::bytes)
            .toList();

    private static byte[] bytes(Job job) {
        ByteWriter out = new ByteWriter();
        job.write(out);
        return out.toBytes();
    }

    /** Nodes of two releases meet in a rolling restart, so a change here needs a new version of the handshake. */
    @Test
    void jobsKeepTheirFormOnTheWire() {
        String get = "01142a320d0a24330d0a6765740d0a24310d0a6b0d0a";
        assertThat(SAMPLES.stream().map(HexFormat.of()::formatHex))
                .containsExactly(
                        "53" + get,
                        "5701016b",
                        "5801" + get + "0101016b" + "000000000000000709" + "00",
                        "500304050202612a0468617368");
        SAMPLES.forEach(
                sample -> assertThat(bytes(Job.read(new ByteReader(sample)))).isEqualTo(sample));
    }

    @Test
    void anyBytesAreRefusedOrMakeAJobOfOneSlot() {
        Fuzz.run(SAMPLES, 30_000, bytes -> {
            try {
                assertThat(Job.read(new ByteReader(bytes)).slot()).isBetween(0, 16_383);
            } catch (FormatException refusal) {
                assertThat(refusal).message().isNotBlank();
            }
        });
    }
}
