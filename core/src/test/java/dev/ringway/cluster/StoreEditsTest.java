package dev.ringway.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Roster.Run;
import dev.ringway.cluster.Roster.Seat;
import dev.ringway.cluster.Seating.Copied;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoreEditsTest {
    private static final Instant NOW = Instant.EPOCH;

    @Test
    void anyMixOfChangesAndAbortsTakesOnlyLegalStepsAndEndsAtThePlacement() {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            ClusterMap map = store("a", "b", "c", "d");
            for (int move = 0; move < 25; move++) {
                ClusterMap next = switch (random.nextInt(6)) {
                    case 0 -> begin(map, randomGoal(map, random));
                    case 1 ->
                        map.storeChange().filter(open -> !open.aborted()).isPresent()
                                ? StoreEdits.abort(map, NOW)
                                : map;
                    default -> step(map, random.nextInt(SlotTable.SLOTS));
                };
                assertLegal(map, next, seed);
                map = next;
            }
            assertAtPlacement(finish(map));
        }
    }

    private static Goal randomGoal(ClusterMap map, Random random) {
        Topology nodes = map.placement().topology();
        String some = nodes.node(random.nextInt(nodes.size())).name();
        return switch (random.nextInt(nodes.size() > 3 ? 3 : 2)) {
            case 0 -> goal(map, nodes.with(Node.of("n" + map.epoch())));
            case 1 -> new Goal(map.placement(), "renew", Set.of(some), Set.of());
            default -> goal(map, nodes.without(some));
        };
    }

    @Test
    void aCopyFromBeforeAnAbortNeverFlips() {
        ClusterMap first = store("a", "b", "c");
        Goal grow = goal(first, first.placement().topology().with(Node.of("d")));
        ClusterMap joint = step(begin(first, grow), SlotTable.SLOTS);
        List<Copied> stale = copies(joint, SlotTable.SLOTS);

        ClusterMap aborted = StoreEdits.abort(joint, NOW);
        assertThat(aborted.storeChange()).isEmpty();
        assertThat(aborted.placement()).isEqualTo(first.placement());
        assertAtPlacement(aborted);

        ClusterMap again = step(begin(aborted, grow), SlotTable.SLOTS);
        assertThat(stale).hasSize(new Seating(again).unsettled().toArray().length);
        assertThat(new Seating(again).step(stale, List.of())).isEmpty();
    }

    @Test
    void aRenewedNodeIsAnotherMemberAndTheOldOneGoesLast() {
        ClusterMap first = store("a", "b", "c");
        ClusterMap begun = begin(first, new Goal(first.placement(), "renew", Set.of("b"), Set.of()));
        assertThat(begun.roster().orElseThrow().vacancyFor("b").map(Member::id)).contains(4L);
        assertThat(begun.roster().orElseThrow().members()).hasSize(4);
        assertThat(new Seating(begun).owed().values()).containsExactly(SlotTable.SLOTS);
        assertThat(finish(begun).roster().orElseThrow().members())
                .extracting(Member::id)
                .containsExactly(1L, 3L, 4L);
    }

    @Test
    void anAcceptedLossCutsOnlySlotsWithoutAMajorityAndKeepsTheSurvivorsData() {
        ClusterMap first = store("a", "b", "c", "d", "e");
        Set<Long> lost = Set.of(1L, 2L, 3L);
        ClusterMap cut = begin(first, new Goal(first.placement(), "loss", Set.of("a", "b", "c"), lost));
        Run[] before = bySlot(first);
        Run[] after = bySlot(cut);
        int[] slotsBySurvivors = new int[4];
        for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
            List<Seat> survivors = before[slot].replicas().stream()
                    .filter(seat -> !lost.contains(seat.member()))
                    .toList();
            slotsBySurvivors[survivors.size()]++;
            switch (survivors.size()) {
                case 0 -> assertThat(after[slot].replicas()).singleElement().matches(seat -> seat.member() > 5);
                case 1 -> assertThat(after[slot].replicas()).isEqualTo(survivors);
                default -> assertThat(after[slot].replicas()).isEqualTo(before[slot].replicas());
            }
        }
        assertThat(Loss.of(first.roster().orElseThrow(), lost))
                .isEqualTo(new Loss(slotsBySurvivors[1], slotsBySurvivors[0]))
                .isNotEqualTo(Loss.NONE);
        assertAtPlacement(finish(cut));
    }

    /** The protocol's rule: a list changes only through a joint entry, and each change raises the slot's epoch. */
    private static void assertLegal(ClusterMap map, ClusterMap next, int seed) {
        Run[] before = bySlot(map);
        Run[] after = bySlot(next);
        assertThat(IntStream.range(0, SlotTable.SLOTS).filter(slot -> !isLegal(before[slot], after[slot])))
                .as("seed %d", seed)
                .isEmpty();
    }

    private static boolean isLegal(Run before, Run after) {
        if (after.epoch() != before.epoch() + 1) {
            return after.epoch() == before.epoch()
                    && after.replicas().equals(before.replicas())
                    && after.next().equals(before.next());
        }
        if (before.next().isEmpty()) {
            return after.replicas().equals(before.replicas())
                    && !after.next().isEmpty()
                    && after.next().stream()
                            .allMatch(seat -> before.replicas().contains(seat) || seat.joinedEpoch() == after.epoch());
        }
        return after.next().isEmpty()
                && List.of(before.replicas(), before.next()).contains(after.replicas());
    }

    private static void assertAtPlacement(ClusterMap map) {
        Roster roster = map.roster().orElseThrow();
        assertThat(map.previous()).isEmpty();
        assertThat(roster.members())
                .extracting(Member::name)
                .containsExactlyInAnyOrderElementsOf(map.placement().topology().nodes().stream()
                        .map(Node::name)
                        .toList());
        for (Run run : roster.runs()) {
            assertThat(run.next()).isEmpty();
            assertThat(run.replicas())
                    .extracting(
                            seat -> roster.member(seat.member()).orElseThrow().name())
                    .isEqualTo(((SlotTable) map.placement())
                            .replicasOf(run.slots().last()).stream()
                                    .map(Node::name)
                                    .toList());
        }
    }

    private static ClusterMap store(String... names) {
        SlotTable table = Planner.table(Topology.named(names), 3);
        return ClusterMap.first("test", table).next(table, Roster.of(table));
    }

    private static Goal goal(ClusterMap map, Topology nodes) {
        return new Goal(map.placement().with(nodes), "change", Set.of(), Set.of());
    }

    private static ClusterMap begin(ClusterMap map, Goal goal) {
        return StoreEdits.begin(map, goal, Throttle.AUTO, NOW);
    }

    private static ClusterMap finish(ClusterMap begun) {
        ClusterMap map = begun;
        for (int steps = 0; steps < 3; steps++) {
            map = step(map, SlotTable.SLOTS);
        }
        assertThat(map.storeChange()).isEmpty();
        return map;
    }

    /** Flips every open handover below a slot, and begins every other that is due there. */
    private static ClusterMap step(ClusterMap map, int end) {
        return new Seating(map)
                .step(copies(map, end), IntStream.range(0, end).boxed().toList())
                .orElse(map);
    }

    private static List<Copied> copies(ClusterMap map, int end) {
        Run[] runs = bySlot(map);
        List<Copied> copies = new ArrayList<>();
        for (int slot = 0; slot < end; slot++) {
            if (!runs[slot].next().isEmpty()) {
                copies.add(new Copied(slot, runs[slot].epoch(), 1));
            }
        }
        return copies;
    }

    private static Run[] bySlot(ClusterMap map) {
        Run[] runs = new Run[SlotTable.SLOTS];
        for (Run run : map.roster().orElseThrow().runs()) {
            Arrays.fill(runs, run.slots().first(), run.slots().last() + 1, run);
        }
        return runs;
    }
}
