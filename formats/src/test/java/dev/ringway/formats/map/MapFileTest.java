package dev.ringway.formats.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MapFileTest {
    private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");
    private static final Placement BEFORE = Placements.ring(Topology.of(
            Node.of("a").withAddress("10.0.0.1:6379").withRack("east"),
            Node.of("größe \"b\"").withWeight(0.000125)));
    private static final ClusterMap CHANGING = ClusterMap.first("3f1c", BEFORE)
            .begin(BEFORE.with(BEFORE.topology().with(Node.of("c").withTokens(-1, 7))), Duration.ofMinutes(10), NOON)
            .recording(new Event(2, "9e2b", NOON, "ops@deploy", "add", "add c", 0.25))
            .advance(NOON);

    // Written by the first release. Never edit it.
    private static final TextFile FROZEN =
            TextFile.read(Checkout.path("formats/src/test/resources/maps/handover-1.json"));

    private static ClusterMap parse(String text) {
        return MapFile.parse(new TextFile("map.json", text));
    }

    @Test
    void aMapOfTheFirstFormatStillOpens() {
        assertThat(MapFile.toBytes(MapFile.parse(FROZEN))).isEqualTo(MapFile.toBytes(CHANGING));
        assertThat(FROZEN.text()).contains("\"checksum\"");
    }

    @Test
    void everyStepOfAnAbortIsReadAsItWasWritten() {
        MapReader reader = new MapReader();
        Placement origin = reader.parse(FROZEN).placement();
        for (ClusterMap map = CHANGING.abort(NOON); ; map = map.advance(NOON)) {
            ClusterMap read = reader.parse(TextFile.decode("map.json", MapFile.toBytes(map)));
            assertThat(MapFile.toBytes(read)).isEqualTo(MapFile.toBytes(map));
            assertThat(read.placement()).isSameAs(origin);
            if (map.handover().isEmpty()) {
                break;
            }
            assertThat(read.handover().orElseThrow().to()).isSameAs(origin);
        }
    }

    @Test
    void layoutIsNoPartOfTheChecksum() {
        String respelled = "\uFEFF"
                + FROZEN.text()
                        .replace("\"format\" : 1,", "")
                        .replaceFirst("}\\s*$", ",\"format\":1}")
                        .replace("0.000125", "1.25e-4")
                        .replace("ö", "\\u00f6")
                        .replace("\n", "\r\n\t");
        assertThat(MapFile.toBytes(parse(respelled))).isEqualTo(MapFile.toBytes(CHANGING));
    }

    @Test
    void aNewerFormatAsksForAnUpgrade() {
        assertThatThrownBy(() -> parse(FROZEN.text().replace("\"format\" : 1", "\"format\" : 2, \"more\" : 1")))
                .hasMessageContaining("map.json:2")
                .hasMessageContaining("upgrade");
    }

    @Test
    void damageIsRefusedOrChangesNothing() {
        MapReader reader = new MapReader();
        Fuzz.run(List.of(FROZEN.text().getBytes(UTF_8)), 4_000, input -> {
            try {
                assertThat(MapFile.toBytes(reader.parse(TextFile.decode("map.json", input))))
                        .isEqualTo(MapFile.toBytes(CHANGING));
            } catch (InputException e) {
                assertThat(e.getMessage()).startsWith("map.json");
            }
        });
    }

    @Test
    void aRegistrationOfTheFirstFormatStillOpensAndMayHaveMoreFields() {
        Registration proxy = Registration.participant("proxy")
                .withEpoch(7)
                .withVeto("no cache")
                .withDetail("pool", "a");
        String frozen = """
                {"format":1,"name":"proxy","takes_part":true,"epoch":7,"veto":"no cache","refusal":"",
                 "details":{"pool":"a"},"later":[]}""";
        assertThat(RegistrationJson.parse(new TextFile("it", frozen))).isEqualTo(proxy);
        Fuzz.run(List.of(RegistrationJson.toBytes(proxy)), 3_000, input -> {
            try {
                assertThat(RegistrationJson.parse(TextFile.decode("it", input)).epoch())
                        .isNotNegative();
            } catch (InputException e) {
                assertThat(e.getMessage()).startsWith("it");
            }
        });
    }

    @Test
    void aMapThatCouldNotBeReadBackIsNotWritten() {
        Placement own = Placements.ring(Topology.named("a"), KeyHash.of("mine", bytes -> bytes.length));
        assertThatThrownBy(() -> MapFile.toBytes(ClusterMap.first("c", own)))
                .hasMessageContaining("cannot store the hash custom:mine");
    }
}
