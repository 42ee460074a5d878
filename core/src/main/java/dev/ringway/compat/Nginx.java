package dev.ringway.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.compat.internal.Crc;
import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Points;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Set;

/** nginx's {@code hash … consistent}. */
final class Nginx implements Profile {
    private static final int POINTS_PER_WEIGHT = 160;
    private static final int MOST_POINTS_TRIED = 21;
    private static final String SOCKET = "unix:";

    @Override
    public Placement place(Draft draft) {
        Set<String> down = NodeNames.read(draft, "down");
        draft.placeByAddress();
        Points.Builder points = new Points.Builder((long) POINTS_PER_WEIGHT * draft.totalWeight());
        for (int index : draft.nodes().active()) {
            addChain(points, index, draft.nodes().node(index).address(), draft.wholeWeight(index, Points.MAX));
        }
        return draft.ring(Crc.STANDARD, down.isEmpty() ? points.build() : withoutDown(draft, points.build(), down));
    }

    @Override
    public Placement follow(Placement before, Topology next) {
        return place(new Draft(this, NodeNames.keepPresent(before.scheme(), "down", next), next));
    }

    // Each point is the hash of the host, a zero, the port and the point before it.
    private static void addChain(Points.Builder points, int index, String server, int weight) {
        Address address = server.regionMatches(true, 0, SOCKET, 0, SOCKET.length())
                ? new Address(server.substring(SOCKET.length()), "")
                : Address.of(server);
        byte[] label = (address.host() + "\0" + address.port() + "\0\0\0\0").getBytes(UTF_8);
        ByteBuffer view = ByteBuffer.wrap(label).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < POINTS_PER_WEIGHT * weight; i++) {
            long position = Crc.STANDARD.hash(label);
            points.add(position, index);
            view.putInt(label.length - Integer.BYTES, ForeignHash.upperHalf(position));
        }
    }

    // nginx drops all but the first of equal points before it looks at who is down.
    private static Points withoutDown(Draft draft, Points all, Set<String> names) {
        BitSet down = new BitSet();
        names.forEach(name -> down.set(draft.nodes().indexOf(name)));
        if (draft.active().stream().allMatch(node -> names.contains(node.name()))) {
            throw new PlacementException("every node is down");
        }
        draft.markDown(names);
        Points.Builder up = new Points.Builder(all.count());
        Unsettled roundRobin = new Unsettled(all);
        int downInARow = 0;
        // Backwards, and twice round, as a run of points that are down may pass zero.
        for (int step = 2 * all.count() - 1; step >= 0; step--) {
            int point = step % all.count();
            if (point > 0 && all.end(point) == all.end(point - 1)) {
                continue;
            }
            downInARow = down.get(all.node(point)) ? downInARow + 1 : 0;
            if (step == point && downInARow == 0) {
                up.add(all.end(point), all.node(point));
            } else if (step == point && downInARow >= MOST_POINTS_TRIED) {
                roundRobin.add(point, point);
            }
        }
        draft.warnOf(down.stream().mapToObj(draft.nodes()::node).toList(), "Marked down, and so without keys: %s.");
        roundRobin.warn(
                draft,
                "For " + roundRobin.percent() + " of keys, nginx meets " + MOST_POINTS_TRIED + " points in a row that"
                        + " are down and falls back to round robin. They have no fixed owner, and count here for the"
                        + " next node that is up. Remove %s to settle them.");
        return up.build();
    }
}
