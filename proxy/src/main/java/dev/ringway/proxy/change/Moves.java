package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.hash.SplitMix;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.internal.ClockwisePlacement;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Which servers gain keys between two placements. Where that cannot be known exactly, all of them are said to. */
final class Moves {
    private static final int SAMPLES = 1 << 18;

    private Moves() {}

    /** Returns the placements that serve any key under a map. */
    static List<Placement> sides(ClusterMap map) {
        return map.handover().map(open -> List.of(open.from(), open.to())).orElse(List.of(map.placement()));
    }

    /** Returns the nodes of {@code to} that own any key which {@code from} has at another address. */
    static Set<Node> gainers(Placement from, Placement to) {
        Set<Node> gainers = new HashSet<>();
        Optional<LongStream> ends = ends(from, to);
        if (ends.isPresent()) {
            ends.get().filter(end -> !isSame(from, to, end)).forEach(end -> gainers.add(to.ownerAt(end)));
        } else if (!from.equals(to)) {
            to.topology().nodes().stream().filter(Node::isActive).forEach(gainers::add);
        }
        return gainers;
    }

    /** Returns whether any key goes to a node that has both another name and another address. */
    static boolean movesKeys(Placement from, Placement to) {
        return !from.keyHash().equals(to.keyHash())
                || positions(from, to).anyMatch(position -> !isHeir(from.ownerAt(position), to.ownerAt(position)));
    }

    /** Returns a node to which the change from {@code now} gives keys that it had in an earlier placement. */
    static Optional<Node> regainer(Placement earlier, Placement now, Placement next) {
        if (!earlier.keyHash().equals(next.keyHash()) || !now.keyHash().equals(next.keyHash())) {
            return gainers(now, next).stream().findAny();
        }
        return LongStream.concat(positions(earlier, next), positions(now, next))
                .filter(position -> isSame(earlier, next, position) && !isSame(now, next, position))
                .mapToObj(next::ownerAt)
                .findAny();
    }

    private static boolean isSame(Placement one, Placement other, long position) {
        return one.ownerAt(position).address().equals(other.ownerAt(position).address());
    }

    private static LongStream positions(Placement from, Placement to) {
        return ends(from, to).orElseGet(() -> LongStream.range(0, SAMPLES).map(SplitMix::mix));
    }

    static boolean isHeir(Node before, Node after) {
        return before.name().equals(after.name()) || before.address().equals(after.address());
    }

    // Between one of these positions and the next, neither placement changes its owner.
    private static Optional<LongStream> ends(Placement from, Placement to) {
        return cuts(from)
                .filter(any -> from.keyHash().equals(to.keyHash()))
                .flatMap(first -> cuts(to).map(second -> LongStream.concat(ends(first), ends(second))));
    }

    private static LongStream ends(Ranges ranges) {
        return IntStream.range(0, ranges.count()).mapToLong(ranges::end);
    }

    private static Optional<Ranges> cuts(Placement placement) {
        return placement instanceof ClockwisePlacement ring ? Optional.of(ring.cuts()) : placement.ranges();
    }
}
