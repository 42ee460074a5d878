package dev.ringway.store.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.Tree;
import java.util.UUID;

/**
 * Whose a data folder is. It is written once, and its format is that of the whole folder.
 *
 * @param disk the mark by which the map knows this folder
 */
public record Identity(String cluster, String disk) {
    /** Covers the folder's files and the encoding of values. The protocol's records have a version of their own. */
    static final int FORMAT = 1;

    public static Identity fresh(String cluster) {
        return new Identity(cluster, UUID.randomUUID().toString());
    }

    static Identity parse(TextFile file) {
        Tree root = Tree.parseYaml(file);
        long format = root.field("format").wholeNumber(1, Integer.MAX_VALUE);
        if (format > FORMAT) {
            throw new NodeFailure(file.name() + ": the data has format " + format + ", which is newer than the format "
                    + FORMAT + " that this release reads; upgrade Ringway");
        }
        root.allowOnly("format", "cluster", "disk");
        return new Identity(root.field("cluster").text(), root.field("disk").text());
    }

    byte[] toBytes() {
        String quoted = "'" + cluster.replace("'", "''") + "'";
        return ("format: " + FORMAT + "\ncluster: " + quoted + "\ndisk: " + disk + "\n").getBytes(UTF_8);
    }
}
