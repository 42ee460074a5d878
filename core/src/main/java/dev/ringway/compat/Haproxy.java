package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.HaproxyHashes;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Points;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** HAProxy's {@code hash-type consistent}. A node's points follow from its numeric id, and not from its name. */
final class Haproxy implements Profile {
    private static final int MOST_WEIGHT = 256;
    private static final int POINTS_PER_WEIGHT = 16;
    private static final String AUTOMATIC = "auto";

    @Override
    public Placement place(Draft draft) {
        ProfileOptions options = draft.options();
        ForeignHash hash = options.choice("hash", "sdbm", HaproxyHashes.BY_NAME);
        boolean avalanche = options.flag("avalanche", !options.has("hash"));
        int[] ids = ids(options, draft.nodes().size());
        Points.Builder points = new Points.Builder((long) POINTS_PER_WEIGHT * draft.totalWeight());
        Map<Integer, Node> bases = new HashMap<>();
        for (int index : draft.nodes().active()) {
            Node node = draft.nodes().node(index);
            int base = ids[index] * MOST_WEIGHT * POINTS_PER_WEIGHT;
            Node twin = bases.put(base, node);
            if (twin != null) {
                throw new PlacementException(node, "the ids of " + twin + " and " + node + " give the same points");
            }
            int count = POINTS_PER_WEIGHT * draft.wholeWeight(index, MOST_WEIGHT);
            for (int i = 0; i < count; i++) {
                points.add(ForeignHash.position(HaproxyHashes.avalanche(base + i)), index);
            }
        }
        NearestPoint nearest = new NearestPoint(points.build());
        draft.failOverBy(nearest);
        return draft.ring(
                avalanche ? HaproxyHashes.withAvalanche(hash) : hash, nearest.asRing(), ProfileRing.Replication.NONE);
    }

    @Override
    public Placement follow(Placement before, Topology next) {
        Topology old = before.topology();
        ProfileOptions oldOptions = new ProfileOptions(before.scheme());
        List<String> given = oldOptions.list("ids");
        List<String> kept = given.isEmpty()
                ? given
                : next.nodes().stream()
                        .map(node -> old.contains(node.name()) ? given.get(old.indexOf(node.name())) : AUTOMATIC)
                        .toList();
        Draft draft = new Draft(this, before.scheme().with("ids", String.join(",", kept)), next);
        int[] oldIds = ids(oldOptions, old.size());
        int[] newIds = ids(draft.options(), next.size());
        draft.warnOf(
                draft.active().stream()
                        .filter(node -> old.contains(node.name())
                                && oldIds[old.indexOf(node.name())] != newIds[next.indexOf(node.name())])
                        .toList(),
                "HAProxy numbers servers by position, so this change gives %s new ids and new points. To avoid that,"
                        + " set each server's id, or keep a leaver's line with weight 0.");
        return place(draft);
    }

    // A server without an id gets the first free number after that of the position before it.
    private static int[] ids(ProfileOptions options, int count) {
        List<String> given = options.has("ids") ? options.list("ids") : Collections.nCopies(count, AUTOMATIC);
        String expected = "a distinct number from 1, or " + AUTOMATIC + ", for each of the " + count + " nodes";
        if (given.size() != count) {
            throw options.refusal("ids", expected);
        }
        int[] ids = new int[count];
        Set<Integer> used = new HashSet<>();
        for (int i = 0; i < count; i++) {
            if (!given.get(i).equals(AUTOMATIC)) {
                ids[i] = given.get(i).matches("[0-9]{1,10}")
                        ? (int) Math.min(Long.parseLong(given.get(i)), 1L << 31)
                        : 0;
                if (ids[i] <= 0 || !used.add(ids[i])) {
                    throw options.refusal("ids", expected);
                }
            }
        }
        for (int i = 0, next = 1; i < count; i++, next++) {
            if (ids[i] == 0) {
                while (!used.add(next)) {
                    next++;
                }
                ids[i] = next;
            }
        }
        return ids;
    }
}
