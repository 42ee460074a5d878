package dev.ringway.formats.map;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.Tree;
import java.io.ByteArrayOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** A {@link ClusterMap} as a JSON document. */
public final class MapFile {
    /** The version of the format that this release writes. */
    public static final int FORMAT = 1;

    private static final JsonFactory JSON = new JsonFactory();

    private MapFile() {}

    /** Throws an {@code InputException} for a damaged map or one of a newer format. */
    public static ClusterMap parse(TextFile file) {
        Tree root = Tree.parse(JSON, file);
        long format = root.field("format").wholeNumber(1, Integer.MAX_VALUE);
        if (format > FORMAT) {
            throw root.field("format")
                    .error("the map has format " + format + ", and this release reads up to " + FORMAT + "; upgrade");
        }
        root.allowOnly("format", "cluster", "epoch", "placement", "nodes");
        return new ClusterMap(
                root.field("cluster").text(),
                root.field("epoch").wholeNumber(1, Long.MAX_VALUE),
                PlacementJson.read(root.field("placement"), NodesJson.read(root.field("nodes"))));
    }

    public static byte[] toBytes(ClusterMap map) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ObjectWriteContext indented = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                return new DefaultPrettyPrinter();
            }
        };
        try (JsonGenerator json = JSON.createGenerator(indented, bytes)) {
            json.writeStartObject();
            json.writeNumberProperty("format", FORMAT);
            json.writeStringProperty("cluster", map.cluster());
            json.writeNumberProperty("epoch", map.epoch());
            json.writeName("placement");
            PlacementJson.write(json, map.placement());
            json.writeName("nodes");
            NodesJson.write(json, map.placement().topology());
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return bytes.toByteArray();
    }
}
