package dev.ringway.formats.map;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;

/** A {@link ClusterMap} as a JSON document. */
public final class MapFile {
    /** The version of the format that this release writes. */
    public static final int FORMAT = 1;

    private MapFile() {}

    /** Throws an {@code InputException} for a damaged map or one of a newer format. */
    public static ClusterMap parse(TextFile file) {
        return new MapReader().parse(file);
    }

    /**
     * Returns the document. Equal maps give equal bytes.
     *
     * @throws PlacementException if a placement has the caller's own hash, which no reader could restore
     */
    public static byte[] toBytes(ClusterMap map) {
        PlacementJson.requireRestorable(map.placement());
        map.previous().ifPresent(PlacementJson::requireRestorable);
        byte[] unsealed = write(map, Optional.empty());
        String checksum =
                Canonical.of(new String(unsealed, StandardCharsets.UTF_8)).checksum();
        return write(map, Optional.of(checksum));
    }

    private static byte[] write(ClusterMap map, Optional<String> checksum) {
        return Documents.object(json -> {
            json.writeNumberProperty("format", FORMAT);
            json.writeStringProperty("cluster", map.cluster());
            json.writeNumberProperty("epoch", map.epoch());
            checksum.ifPresent(sum -> json.writeStringProperty(Canonical.CHECKSUM, sum));
            writePlaced(json, map.placement());
            map.handover().ifPresent(handover -> {
                json.writeName("handover");
                HandoverJson.write(json, handover);
                writeNested(json, "target", handover.target());
            });
            map.previous().ifPresent(previous -> writeNested(json, "previous", previous));
            map.roster().ifPresent(roster -> RosterJson.write(json.writeName("store"), roster));
            if (!map.history().isEmpty()) {
                json.writeName("history");
                HistoryJson.write(json, map.history());
            }
        });
    }

    private static void writeNested(JsonGenerator json, String name, Placement placement) {
        json.writeObjectPropertyStart(name);
        writePlaced(json, placement);
        json.writeEndObject();
    }

    private static void writePlaced(JsonGenerator json, Placement placement) {
        json.writeName("placement");
        PlacementJson.write(json, placement);
        json.writeName("nodes");
        NodesJson.write(json, placement.topology());
    }
}
