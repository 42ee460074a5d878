package dev.ringway.membership;

import dev.ringway.cluster.Attendance;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Loss;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.formats.InputException;
import dev.ringway.membership.ChangeRefusedException.Reason;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The reasons to refuse a change of a store. Each method throws if its reason holds. */
record StoreChecks(ClusterState base, Goal goal) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("([^/ ][^ ]*):([0-9]{1,5})");
    private static final Pattern ANY_INTERFACE = Pattern.compile("0\\.0\\.0\\.0|\\[?[0:]+]?");
    private static final int LAST_PORT = 65_535;

    static Roster rosterOf(ClusterState state) {
        return state.map().roster().orElseThrow(() -> new PlacementException("the map belongs to no store"));
    }

    /** No node starts on a map with an address that it cannot read. */
    void requireUsableAddresses() {
        Set<String> known = members().stream().map(Member::address).collect(Collectors.toSet());
        Set<String> taken = new HashSet<>();
        for (Node node : after().nodes()) {
            if (!taken.add(node.address())) {
                throw new PlacementException("two nodes would have the address " + node.address());
            }
            if (!known.contains(node.address())) {
                requireReachable(node);
            }
        }
    }

    private static void requireReachable(Node node) {
        Matcher address = HOST_AND_PORT.matcher(node.address());
        int port = address.matches() ? Integer.parseInt(address.group(2)) : 0;
        if (port < 1 || port > LAST_PORT) {
            throw new PlacementException("a node of a store needs an address such as 10.0.0.4:7001, and " + node.name()
                    + " has " + InputException.quote(node.address())
                    + "; give --address, or grow a local store with 'ringway up --nodes'");
        }
        if (ANY_INTERFACE.matcher(address.group(1)).matches()) {
            throw new PlacementException("peers and clients cannot reach " + node.name() + " at " + node.address()
                    + "; give its machine's address, and put that one in its setting 'listen'");
        }
    }

    /** A slot's copies must not be fewer than before, or spread over fewer racks. */
    void requireSameSpread() {
        Placement before = base.map().placement();
        if (goal.placement().defaultReplicas() < before.defaultReplicas()) {
            throw new PlacementException(
                    "each slot has " + before.defaultReplicas() + " copies, and the change would leave "
                            + goal.placement().defaultReplicas() + "; pass --allow-fewer if that is meant");
        }
        int spread =
                Math.min(before.defaultReplicas(), before.topology().racks().count());
        int left = after().racks().count();
        if (left < spread) {
            throw new PlacementException("each slot's copies are in " + spread + " racks, and the change would leave "
                    + left + "; add a node in another rack first, or pass --allow-fewer");
        }
    }

    /**
     * A new member is filled only while most of a slot's old replicas run. Those that are dropped while they are down,
     * or must stop to make way, will not help, so the slot needs a majority without them. When an address changes, no node
     * that is down is counted on, since it may have lost its address too.
     */
    void requireCopiesToFillFrom() {
        Roster roster = rosterOf(base);
        Attendance attendance = base.attendance();
        List<Member> goneBefore = members().stream()
                .filter(member -> roster.isLeaving(member) && !attendance.isRunning(member))
                .toList();
        boolean readdressed = after().nodes().stream()
                .anyMatch(node -> roster.memberFor(node.name())
                        .filter(member ->
                                !member.isVacant() && !member.address().equals(node.address()))
                        .isPresent());
        List<Member> gone = members().stream()
                .filter(member -> goneBefore.contains(member)
                        || isDisplaced(member)
                        || ((readdressed || isDropped(member)) && !attendance.isRunning(member)))
                .toList();
        Loss loss = lossOf(gone);
        if (!loss.equals(lossOf(goneBefore))) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    "the change could never finish: " + (loss.behind() + loss.emptied())
                            + " slots have no majority of their copies without "
                            + gone.stream().map(Member::name).distinct().collect(Collectors.joining(", "))
                            + ", and a new node or a new address starts empty. Keep their data folders. Run them at"
                            + " the addresses in the map, and replace one at a time, or add new nodes and then remove"
                            + " the old ones. Only if their disks are gone, see 'ringway cluster accept-loss'");
        }
    }

    private Loss lossOf(List<Member> gone) {
        return Loss.of(rosterOf(base), gone.stream().map(Member::id).collect(Collectors.toSet()));
    }

    /** A new member may take a name or an address only from one that has stopped. */
    void requireOwnPlaces() {
        members().stream()
                .filter(this::isDisplaced)
                .forEach(member -> requireStopped(
                        base.attendance(),
                        member,
                        "so a new node cannot have its name or address; stop it, or choose others"));
    }

    private boolean isDisplaced(Member member) {
        return after().nodes().stream()
                .filter(node ->
                        node.name().equals(member.name()) || node.address().equals(member.address()))
                .anyMatch(this::isNew);
    }

    private boolean isNew(Node node) {
        return goal.renewed().contains(node.name())
                || rosterOf(base)
                        .memberFor(node.name())
                        .filter(member -> member.address().equals(node.address()))
                        .isEmpty();
    }

    private boolean isDropped(Member member) {
        return !after().contains(member.name()) || goal.renewed().contains(member.name());
    }

    static void requireStopped(Attendance attendance, Member member, String consequence) {
        if (attendance.isRunning(member)) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    member.name() + " is running, " + consequence
                            + ". In ZooKeeper or etcd, a node that was killed counts as running for some seconds");
        }
    }

    /** A node that dies for good can hold up a change and its abort alike, so putting that right must not wait. */
    void requireItsTurn(String kind) {
        boolean repair = List.of("replace", "remove").contains(kind)
                && members().stream()
                        .filter(member -> !rosterOf(base).isLeaving(member) && isDropped(member))
                        .noneMatch(base.attendance()::isRunning);
        if (base.map().storeChange().isPresent() && !repair) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    "another change is under way, "
                            + base.map().storeChange().get().what()
                            + "; resume or abort it. Until then only a node that is down can be replaced or removed");
        }
    }

    private List<Member> members() {
        return rosterOf(base).members();
    }

    private Topology after() {
        return goal.placement().topology();
    }
}
