package dev.ringway.formats.map;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.Placement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads one map after another. A placement that the last one held too is the same object, and is not built again.
 * Thread-safe.
 */
public final class MapReader {
    // By canonical text.
    private Map<String, Placement> known = Map.of();

    /** Throws an {@code InputException} for a damaged map or one of a newer format. */
    public synchronized ClusterMap parse(TextFile file) {
        Tree root = Tree.parse(Documents.JSON, file);
        long format = root.field("format").wholeNumber(1, Integer.MAX_VALUE);
        if (format > MapFile.FORMAT) {
            throw root.field("format")
                    .error("the map has format " + format + ", and this release reads up to " + MapFile.FORMAT
                            + "; upgrade");
        }
        root.allowOnly(
                "format",
                "cluster",
                "epoch",
                "checksum",
                "placement",
                "nodes",
                "handover",
                "target",
                "previous",
                "store",
                "history");
        Canonical canonical = Canonical.of(file.text());
        Map<String, Placement> read = new HashMap<>();
        Placement placement = placed(root, canonical.only("nodes", "placement"), read);
        Optional<Handover> handover = Optional.empty();
        if (root.optional("handover").isPresent() || root.optional("target").isPresent()) {
            Placement target = nested(root.field("target"), canonical.field("target"), read);
            handover = Optional.of(HandoverJson.read(root.field("handover"), placement, target));
        }
        ClusterMap map = new ClusterMap(
                root.field("cluster").text(),
                root.field("epoch").wholeNumber(1, Long.MAX_VALUE - 1),
                placement,
                root.optional("previous").map(previous -> nested(previous, canonical.field("previous"), read)),
                handover,
                root.optional("history").map(HistoryJson::read).orElse(List.of()),
                root.optional("store").map(RosterJson::read));
        // Last, because any other fault can be named more exactly.
        root.optional(Canonical.CHECKSUM).ifPresent(checksum -> {
            if (!checksum.text().equals(canonical.checksum())) {
                throw checksum.error("the map does not match its checksum, so it was damaged or edited; restore it,"
                        + " and change it with 'ringway cluster'");
            }
        });
        known = read;
        return map;
    }

    private Placement nested(Tree object, String text, Map<String, Placement> read) {
        object.allowOnly("placement", "nodes");
        return placed(object, text, read);
    }

    private Placement placed(Tree object, String text, Map<String, Placement> read) {
        Placement placement = known.get(text);
        if (placement == null) {
            placement = PlacementJson.read(object.field("placement"), NodesJson.read(object.field("nodes")));
        }
        read.put(text, placement);
        return placement;
    }
}
