package dev.ringway.membership;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Loss;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.membership.ChangeRefusedException.Reason;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A change of a store that has passed every check, planned on one state. There is no way to make one that has not.
 * Immutable.
 *
 * @param kind its word in the history
 * @param allowFewer whether a slot's copies may become fewer, or be spread over fewer racks
 */
public record StoreProposal(ClusterState base, String kind, Goal goal, boolean allowFewer) {
    /** The kind of a change whose author starts the new nodes too, so that nobody need be told to. */
    public static final String RESIZE = "resize";

    /**
     * Checks the change.
     *
     * @throws PlacementException if it cannot be made, or would leave too few copies
     * @throws ChangeRefusedException if it cannot be made now
     */
    public StoreProposal {
        StoreChecks checks = new StoreChecks(base, goal);
        checks.requireUsableAddresses();
        if (!allowFewer) {
            checks.requireSameSpread();
        }
        if (goal.lost().isEmpty()) {
            checks.requireCopiesToFillFrom();
            checks.requireOwnPlaces();
            checks.requireItsTurn(kind);
        }
    }

    /** Plans a change that keeps the number of each slot's copies, and of their racks. Throws as the constructor does. */
    public static StoreProposal of(ClusterState base, Change change) {
        return of(base, change, false);
    }

    public static StoreProposal of(ClusterState base, Change change, boolean allowFewer) {
        Set<String> renewed = change instanceof Change.Replace replace
                        && replace.name().equals(replace.node().name())
                ? Set.of(replace.name())
                : Set.of();
        Placement target = change.applyTo(base.map().placement());
        return new StoreProposal(
                base, change.kind(), new Goal(target, change.describe(), renewed, Set.of()), allowFewer);
    }

    /** Returns the same change, of the kind {@link #RESIZE}. */
    public StoreProposal asResize() {
        return new StoreProposal(base, RESIZE, goal, allowFewer);
    }

    /**
     * Plans to go on without the disks of some nodes, each of which comes back empty. A node whose replacement has
     * begun stands for its old disk.
     */
    public static StoreProposal acceptingLossOf(ClusterState base, List<String> names) {
        Roster roster = StoreChecks.rosterOf(base);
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
                StoreChecks.requireStopped(base.attendance(), member, "so its disk is not lost");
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
        return new StoreProposal(base, "accept-loss", new Goal(base.map().placement(), what, renewed, lost), false);
    }

    public Loss loss() {
        return Loss.of(StoreChecks.rosterOf(base), goal.lost());
    }

    /** Returns whether nothing but the nodes' own steps has come between the plan and {@code map}. */
    boolean stillFits(ClusterMap map) {
        return map.cluster().equals(base.map().cluster())
                && map.epoch() >= base.map().epoch()
                && map.history().stream()
                        .noneMatch(event -> event.epoch() > base.map().epoch());
    }
}
