package dev.ringway.formats.configs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.compat.Profiles;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.testing.Vector;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The library against the owners that the real systems gave. */
class VectorsTest {
    static List<Vector> withOwners() throws IOException {
        return Vector.all().stream()
                .filter(vector -> !vector.options().containsKey("output"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("withOwners")
    void everyKeyHasTheRecordedOwnersAsTextAndAsBytes(Vector vector) {
        Scheme scheme = new Scheme(vector.profile(), vector.options());
        Placement placement = Profiles.of(
                scheme,
                Profiles.numberedOwners(scheme)
                        .orElseGet(() -> ServersFile.read(vector.folder().resolve("servers.csv"))
                                .topology()));

        StringBuilder located = new StringBuilder();
        for (String key : vector.keys()) {
            List<Node> owners = placement.replicas(key, placement.defaultReplicas());
            assertThat(placement.owner(key.getBytes(UTF_8))).as(key).isEqualTo(owners.get(0));
            located.append(owners.stream().map(Node::name).collect(Collectors.joining(",", key + "\t", "\n")));
        }
        assertThat(located.toString()).isEqualTo(vector.text("expected.tsv"));
    }
}
