package dev.ringway.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Registration;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.StoreEdits;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.cluster.Throttle;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The checks that a program passes as the command line does. */
class StoreProposalTest {
    private static final SlotTable TABLE = tableOn("old", "a", "b", "c");

    private ClusterMap map = enrolled();

    private static Node node(String name, String network) {
        return Node.of(name).withAddress(name + "." + network + ":7001").withRack(name);
    }

    private static SlotTable tableOn(String network, String... names) {
        return Planner.table(
                Topology.of(Stream.of(names).map(name -> node(name, network)).toList()), 3);
    }

    private static ClusterMap enrolled() {
        Roster roster = Roster.of(TABLE);
        for (Roster.Member member : roster.members()) {
            roster = roster.enrolling(member, "disk-" + member.id());
        }
        return ClusterMap.first("test", TABLE).next(TABLE, roster);
    }

    private ClusterState running(String... names) {
        return new ClusterState(
                map, Stream.of(names).map(Registration::observer).toList());
    }

    private void begin(StoreProposal proposal) {
        map = StoreEdits.begin(map, proposal.goal(), Throttle.AUTO, Instant.EPOCH);
    }

    private static void assertCannotBeFilled(ClusterState state, Change change) {
        assertThatThrownBy(() -> StoreProposal.of(state, change))
                .isInstanceOf(ChangeRefusedException.class)
                .hasMessageContainingAll("16384 slots have no majority", "Keep their data folders", "one at a time");
    }

    @Test
    void allAddressesCannotChangeAtOnceWhetherOrNotTheNodesRun() {
        Change move = new Change.Apply(tableOn("new", "a", "b", "c"), "move");
        assertCannotBeFilled(running(), move);
        assertCannotBeFilled(running("a", "b", "c"), move);
    }

    @Test
    void norCanTheyChangeInTurnBeforeTheFirstIsFilled() {
        begin(StoreProposal.of(running("b", "c"), new Change.Replace("a", node("a", "new"))));
        assertCannotBeFilled(running("c"), new Change.Replace("b", node("b", "new")));
    }

    @Test
    void norCanTheFirstChangeWhileTheOthersAreDown() {
        assertCannotBeFilled(running(), new Change.Replace("a", node("a", "new")));
        assertCannotBeFilled(running("b"), new Change.Replace("a", node("a", "new")));
    }

    @Test
    void newNodesTakeOverOnlyFromAMajorityThatRuns() {
        Change swap = new Change.Apply(tableOn("new", "d", "e", "f"), "swap");
        assertCannotBeFilled(running("a"), swap);
        begin(StoreProposal.of(running("a", "b"), swap));
        assertThat(map.storeChange().orElseThrow().leaving()).hasSize(3);
    }

    @Test
    void noProposalHoldsAnAddressThatANodeCouldNotStartOn() {
        for (String address : List.of("d", "d:0", "d:65536", ":7001", "/run/d:1", "0.0.0.0:7001", "[::]:7001")) {
            Change add = new Change.Add(List.of(Node.of("d").withAddress(address)));
            Goal goal = new Goal(add.applyTo(TABLE), "add", Set.of(), Set.of());
            assertThatThrownBy(() -> new StoreProposal(running(), "add", goal, true))
                    .isInstanceOf(PlacementException.class)
                    .hasMessageContaining(address);
        }
    }

    @Test
    void fewerRacksMustBeAskedFor() {
        Change crowd = new Change.Replace("a", node("d", "new").withRack("b"));
        ClusterState state = running("a", "b", "c");
        assertThatThrownBy(() -> StoreProposal.of(state, crowd)).hasMessageContaining("in 3 racks");
        begin(StoreProposal.of(state, crowd, true));
        assertThat(map.placement().topology().racks().count()).isEqualTo(2);
    }
}
