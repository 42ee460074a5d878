package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Member;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What an operator does to a store's map. Each method returns the map of the next epoch, or throws a {@link
 * PlacementException}. None starts a handover: the nodes do that, by {@link Seating#step}.
 */
public final class StoreEdits {
    private StoreEdits() {}

    /**
     * What a store is to become.
     *
     * @param renewed nodes that keep their names and start again with empty disks
     * @param lost members whose disks are gone for good, so that slots must go on without their quorum
     */
    public record Goal(Placement placement, String what, Set<String> renewed, Set<Long> lost) {}

    /** Sets out for a goal. It takes over from any change under way, whose target becomes the way back. */
    public static ClusterMap begin(ClusterMap map, Goal goal, Throttle throttle, Instant now) {
        Roster roster = new Seating(map).roster();
        List<Long> leavingIfAborted =
                new ArrayList<>(roster.change().map(StoreChange::leaving).orElse(List.of()));
        List<Long> leaving = roster.members().stream()
                .filter(member -> roster.isLeaving(member) || !stays(member, goal))
                .map(Member::id)
                .toList();
        List<Member> members = new ArrayList<>(roster.members());
        long lastId = roster.lastId();
        for (Node node : goal.placement.topology().nodes()) {
            if (roster.memberFor(node.name())
                    .filter(member -> stays(member, goal))
                    .isEmpty()) {
                members.add(new Member(++lastId, node.name(), node.address(), ""));
                leavingIfAborted.add(lastId);
            }
        }
        StoreChange change = new StoreChange(
                map.epoch() + 1, Event.brief(goal.what), now, 0, throttle, false, leaving, leavingIfAborted);
        return setOut(
                map, goal.placement, new Roster(lastId, members, roster.runs(), Optional.of(change), 0), goal.lost);
    }

    private static boolean stays(Member member, Goal goal) {
        return goal.placement.topology().contains(member.name())
                && goal.placement.topology().node(member.name()).address().equals(member.address())
                && !goal.renewed.contains(member.name());
    }

    /** Turns the change round. Open handovers are dropped at once, and slots that have flipped must be copied back. */
    public static ClusterMap abort(ClusterMap map, Instant now) {
        StoreChange open = underWay(map);
        if (open.aborted() || map.previous().isEmpty()) {
            throw new PlacementException("the change is already being aborted");
        }
        // A paused change could never get back.
        Throttle throttle = open.throttle().equals(Throttle.PAUSE) ? Throttle.AUTO : open.throttle();
        StoreChange back = new StoreChange(
                map.epoch() + 1,
                Event.brief("abort " + open.what()),
                now,
                0,
                throttle,
                true,
                open.leavingIfAborted(),
                List.of());
        Roster roster = map.roster().orElseThrow();
        return setOut(
                map,
                map.previous().get(),
                new Roster(roster.lastId(), roster.members(), roster.runs(), Optional.of(back), 0),
                Set.of());
    }

    public static ClusterMap throttle(ClusterMap map, Throttle throttle) {
        StoreChange slower = underWay(map).withThrottle(throttle);
        return map.next(map.placement(), map.roster().orElseThrow().with(slower));
    }

    private static StoreChange underWay(ClusterMap map) {
        return map.storeChange().orElseThrow(() -> new PlacementException("no change is under way"));
    }

    private static ClusterMap setOut(ClusterMap map, Placement target, Roster roster, Set<Long> lost) {
        Set<Long> survivors = roster.members().stream()
                .map(Member::id)
                .filter(id -> !lost.contains(id))
                .collect(Collectors.toSet());
        List<Roster.Run> runs = new Seating(map.next(target, roster)).redirected(survivors);
        Roster redirected = new Roster(roster.lastId(), roster.members(), runs, roster.change(), 0);
        int slots = (int) new Seating(map.next(target, redirected)).unsettled().count();
        if (slots == 0) {
            return map.next(target, redirected.withoutChange());
        }
        return new ClusterMap(
                map.cluster(),
                map.epoch() + 1,
                target,
                Optional.of(map.placement()),
                Optional.empty(),
                map.history(),
                Optional.of(redirected.with(roster.change().orElseThrow().withSlots(slots))));
    }
}
