package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.map.MapFile;
import java.util.Arrays;

/** The rule for which map may follow which. */
final class MapGate {
    private MapGate() {}

    /** Returns whether {@code offered} is newer, and false if it is the same. Throws for any other. */
    static boolean isNewer(ClusterMap held, ClusterMap offered, String source) {
        if (!offered.cluster().equals(held.cluster())) {
            throw new InputException(
                    source, "the map is of another cluster, " + offered.cluster() + " and not " + held.cluster());
        }
        if (offered.epoch() < held.epoch()) {
            throw new InputException(source, "the map is of the older epoch " + offered.epoch());
        }
        // As they are stored, since a map that was made in this process has finer figures than its copy in the home.
        if (offered.epoch() == held.epoch() && !Arrays.equals(MapFile.toBytes(held), MapFile.toBytes(offered))) {
            throw new InputException(
                    source, "the map is another one of epoch " + held.epoch() + ", so two copies were changed apart");
        }
        return offered.epoch() > held.epoch();
    }
}
