package dev.ringway.formats.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.compat.Profiles;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import dev.ringway.testing.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EqualityTest {
    private static final Topology NODES = Topology.named("a", "b", "c", "d");

    static List<String> algorithms() {
        return Schemes.algorithms();
    }

    static List<String> profiles() {
        return Profiles.NAMES;
    }

    private static Placement place(Vector vector) {
        Scheme scheme = new Scheme(vector.profile(), vector.options());
        return Profiles.of(
                scheme,
                Profiles.numberedOwners(scheme)
                        .orElseGet(() -> ServersFile.read(vector.folder().resolve("servers.csv"))
                                .topology()));
    }

    private static void assertEqualToItsStoredCopies(Placement placement) {
        ClusterMap map = ClusterMap.first("one", placement);
        TextFile stored = TextFile.decode("map", MapFile.toBytes(map));
        assertThat(MapFile.parse(stored)).isEqualTo(map).hasSameHashCodeAs(map).isEqualTo(MapFile.parse(stored));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void anAlgorithmEqualsItselfMadeAgainOrStored(String name) {
        Placement placement = Schemes.place(Scheme.of(name), NODES);
        Placement again = Schemes.place(Scheme.of(name), Topology.named("a", "b", "c", "d"));
        assertThat(again).isEqualTo(placement).hasSameHashCodeAs(placement);
        assertEqualToItsStoredCopies(placement);
        assertEqualToItsStoredCopies(placement.with(NODES.without("b")));

        assertThat(placement.with(NODES.replacing("a", Node.of("a").withAddress("elsewhere"))))
                .isNotEqualTo(placement);
        assertThat(algorithms())
                .filteredOn(other -> Schemes.place(Scheme.of(other), NODES).equals(placement))
                .containsExactly(name);
    }

    @Test
    void everyRecordedProfileEqualsItselfMadeAgainOrStored() throws IOException {
        List<Vector> vectors = Vector.all().stream()
                .filter(vector -> !vector.options().containsKey("output"))
                .toList();
        assertThat(vectors).isNotEmpty();
        for (Vector vector : vectors) {
            Placement placement = place(vector);
            assertThat(place(vector)).as("%s", vector).isEqualTo(placement).hasSameHashCodeAs(placement);
            if (placement.topology().size() <= Topology.MAX_NODES) { // No map holds more.
                assertEqualToItsStoredCopies(placement);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void aProfileThatHasFollowedAChangeEqualsItsStoredCopies(String name) {
        Topology nodes = name.equals("cassandra")
                ? Topology.of(
                        Node.of("a:1").withTokens(1),
                        Node.of("b:1").withTokens(2),
                        Node.of("c:1").withTokens(3))
                : Topology.named("a:1", "b:1", "c:1");
        Placement placement = Profiles.of(Scheme.of(name), nodes);
        Placement changed = placement.with(nodes.without("c:1"));
        assertThat(changed).isNotEqualTo(placement);
        assertEqualToItsStoredCopies(placement);
        assertEqualToItsStoredCopies(changed);
    }

    @Test
    void optionsHashesAndHistoryTellPlacementsApart() {
        Topology three = NODES.without("b");
        assertThat(List.of(
                        Placements.ring(three),
                        Placements.ring(three, KeyHash.murmur3()),
                        Placements.ring(three, KeyHash.murmur3().withHashTags()),
                        Placements.ring(three, KeyHash.murmur3(), 7),
                        Placements.ring(three, KeyHash.of("own", Arrays::hashCode)),
                        Placements.ring(three, KeyHash.of("own", key -> key.length)),
                        Placements.jump(three),
                        Placements.jump(NODES).with(three),
                        Profiles.of(Scheme.of("twemproxy"), three),
                        Profiles.of(Scheme.of("twemproxy").with("hash", "md5"), three)))
                .doesNotHaveDuplicates();
    }
}
