package dev.ringway.membership;

import dev.ringway.cluster.Attendance;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Loss;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.membership.ChangeRefusedException.Reason;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A change of a store that has passed every check, planned on one state. Immutable.
 *
 * @param kind its word in the history
 */
public record StoreProposal(ClusterState base, String kind, Goal goal) {
    /**
     * Plans a change.
     *
     * @throws PlacementException if the change cannot be made, or would leave too few copies
     * @throws ChangeRefusedException if it cannot be made now
     */
    public static StoreProposal of(ClusterState base, Change change) {
        Set<String> renewed = change instanceof Change.Replace replace
                        && replace.name().equals(replace.node().name())
                ? Set.of(replace.name())
                : Set.of();
        Placement target = change.applyTo(base.map().placement());
        StoreProposal proposal =
                new StoreProposal(base, change.kind(), new Goal(target, change.describe(), renewed, Set.of()));
        proposal.requireOwnPlaces();
        if (base.map().storeChange().isPresent() && !proposal.isRepair()) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    "another change is under way, "
                            + base.map().storeChange().get().what()
                            + "; resume or abort it. Until then only a node that is down can be replaced or removed");
        }
        return proposal;
    }

    /**
     * Plans to go on without the disks of some nodes, each of which comes back empty. A node whose replacement has
     * begun stands for its old disk.
     */
    public static StoreProposal acceptingLossOf(ClusterState base, List<String> names) {
        Roster roster = base.map().roster().orElseThrow(() -> new PlacementException("the map belongs to no store"));
        Set<String> renewed = new HashSet<>();
        Set<Long> lost = new HashSet<>();
        for (String name : names) {
            List<Member> gone = roster.members().stream()
                    .filter(member -> member.name().equals(name) && roster.isLeaving(member))
                    .toList();
            if (gone.isEmpty()) {
                gone = List.of(roster.memberFor(
                                base.map().placement().topology().node(name).name())
                        .orElseThrow());
                renewed.add(name);
            }
            for (Member member : gone) {
                requireStopped(base.attendance(), member, "so its disk is not lost");
                lost.add(member.id());
            }
        }
        if (Loss.of(roster, lost).equals(Loss.NONE)) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    "every slot has most of its copies on other nodes, so nothing need be lost; name every lost node,"
                            + " or use 'ringway cluster replace'");
        }
        String what = "accept the loss of " + String.join(", ", names);
        return new StoreProposal(base, "accept-loss", new Goal(base.map().placement(), what, renewed, lost));
    }

    public Loss loss() {
        return Loss.of(roster(), goal.lost());
    }

    /** Throws a {@link PlacementException} if a slot's copies would be fewer, or spread over fewer racks. */
    public void requireSameSpread() {
        Placement before = base.map().placement();
        if (goal.placement().defaultReplicas() < before.defaultReplicas()) {
            throw new PlacementException(
                    "each slot has " + before.defaultReplicas() + " copies, and the change would leave "
                            + goal.placement().defaultReplicas() + "; pass --allow-fewer if that is meant");
        }
        int spread =
                Math.min(before.defaultReplicas(), before.topology().racks().count());
        int left = goal.placement().topology().racks().count();
        if (left < spread) {
            throw new PlacementException("each slot's copies are in " + spread + " racks, and the change would leave "
                    + left + "; add a node in another rack first, or pass --allow-fewer");
        }
    }

    /** A new member may take a name or an address only from one that has stopped. */
    private void requireOwnPlaces() {
        Set<String> addresses = new HashSet<>();
        for (Node node : goal.placement().topology().nodes()) {
            if (!addresses.add(node.address())) {
                throw new PlacementException("two nodes would have the address " + node.address());
            }
            Optional<Member> kept = roster().memberFor(node.name())
                    .filter(member -> member.address().equals(node.address()));
            if (kept.isEmpty() || goal.renewed().contains(node.name())) {
                roster().members().stream()
                        .filter(member -> member.name().equals(node.name())
                                || member.address().equals(node.address()))
                        .forEach(member -> requireStopped(
                                base.attendance(),
                                member,
                                "so a new node cannot have its name or address; stop it, or choose others"));
            }
        }
    }

    private static void requireStopped(Attendance attendance, Member member, String consequence) {
        if (attendance.isRunning(member)) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    member.name() + " is running, " + consequence
                            + ". In ZooKeeper or etcd, a node that was killed counts as running for some seconds");
        }
    }

    /** A node that dies for good can hold up a change and its abort alike, so putting that right must not wait. */
    private boolean isRepair() {
        Topology after = goal.placement().topology();
        return List.of("replace", "remove").contains(kind)
                && roster().members().stream()
                        .filter(member -> !roster().isLeaving(member))
                        .filter(member ->
                                !after.contains(member.name()) || goal.renewed().contains(member.name()))
                        .noneMatch(base.attendance()::isRunning);
    }

    /** Returns whether nothing but the nodes' own steps has come between the plan and {@code map}. */
    boolean stillFits(ClusterMap map) {
        return map.cluster().equals(base.map().cluster())
                && map.epoch() >= base.map().epoch()
                && map.history().stream()
                        .noneMatch(event -> event.epoch() > base.map().epoch());
    }

    private Roster roster() {
        return base.map().roster().orElseThrow(() -> new PlacementException("the map belongs to no store"));
    }
}
