package dev.ringway.ownership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MovementTest {
    private static final long QUARTER = 1L << 62;

    @Test
    void sharesAndRangesAreExact() {
        Node a = Node.of("a").withTokens(QUARTER - 1);
        Node b = Node.of("b").withTokens(Long.MAX_VALUE);
        Node c = Node.of("c").withTokens(QUARTER / 2 - 1);
        Placement before = Placements.ring(Topology.of(a, b));
        Placement after = before.with(Topology.of(a, b, c));
        Movement movement = Movement.between(before, after);
        assertThat(movement.before().share("a")).isEqualTo(0.75);
        assertThat(movement.after().basis().kind()).isEqualTo(Basis.Kind.EXACT);
        assertThat(movement.flows()).containsExactly(new Movement.Flow(a, c, 0.625));
        assertThat(Movement.ranges(before, after, 1))
                .containsExactly(
                        new Movement.Move(new Range(0, QUARTER / 2 - 1), a, c),
                        new Movement.Move(new Range(Long.MIN_VALUE, -1), a, c));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 5, -1})
    void onePointOwnsTheWholeCircle(long token) {
        assertThat(Ownership.of(Placements.ring(Topology.of(Node.of("a").withTokens(token, token))))
                        .share("a"))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aPositionMovesIfAndOnlyIfARangeSaysSo(int replicas) {
        Placement before = Placements.ring(Topology.numbered(6), KeyHash.xxh3(), 8);
        Topology next = before.topology().without("2").with(Node.of("x")).withWeight("4", 3);
        for (Placement after : List.of(before.with(next), Placements.maglev(next, KeyHash.xxh3(), 101))) {
            List<Movement.Move> moves = Movement.ranges(before, after, replicas);
            assertThat(moves.stream().mapToDouble(move -> move.range().share()).sum() / replicas)
                    .isCloseTo(Movement.between(before, after, replicas).moved(), within(1e-12));
            new SplittableRandom(1).longs(2000).forEach(position -> {
                List<String> held = before.replicasAt(position, replicas).stream()
                        .map(Node::name)
                        .toList();
                assertThat(moves)
                        .filteredOn(move -> move.range().contains(position))
                        .map(Movement.Move::to)
                        .containsExactlyInAnyOrderElementsOf(after.replicasAt(position, replicas).stream()
                                .filter(node -> !held.contains(node.name()))
                                .toList());
            });
        }
    }

    @Test
    void placementsWithDifferentHashesAreSampledAndSaySo() {
        Topology nodes = Topology.numbered(4);
        Placement before = Placements.ring(nodes);
        Placement after = Placements.ring(nodes, KeyHash.fnv1a());
        Movement movement = Movement.between(before, after);
        assertThat(movement.after().basis()).isEqualTo(new Basis(Basis.Kind.SAMPLE, 1_000_000));
        assertThat(movement.moved()).isCloseTo(0.75, within(0.01));
        assertThat(movement.minimum()).isZero();
        assertThatThrownBy(() -> Movement.ranges(before, after, 1)).hasMessageContaining("has no ranges");
    }

    @Test
    void realKeysCountByTheirWeights() {
        Placement before = Placements.ring(Topology.named("a", "b"));
        Movement.Tally tally = new Movement.Tally(before, before.with(Topology.named("b")), 1);
        assertThatThrownBy(tally::result).hasMessage("there are no keys");
        double onA = 0;
        for (int i = 1; i <= 100; i++) {
            tally.accept("key" + i, i);
            onA += before.owner("key" + i).name().equals("a") ? i : 0;
        }
        assertThat(tally.result().moved()).isCloseTo(onA / 5050, within(1e-12));
        assertThat(tally.result().before().basis()).isEqualTo(new Basis(Basis.Kind.KEYS, 100));
    }

    @Test
    void allowedSharesRespectDistinctNodesAndRacks() {
        assertThat(FairShares.allowed(Topology.named("a", "b", "c").withWeight("c", 10), 2))
                .containsExactly(new double[] {0.25, 0.25, 0.5}, within(1e-9));
        Topology racks = Topology.of(
                Node.of("a").withRack("1"),
                Node.of("b").withRack("2"),
                Node.of("c").withRack("2"),
                Node.of("d").withRack("2").withWeight(2),
                Node.of("e").withRack("2").withWeight(0));
        assertThat(FairShares.allowed(racks, 2))
                .containsExactly(new double[] {0.5, 0.125, 0.125, 0.25, 0}, within(1e-9));
        assertThat(FairShares.allowed(racks, 3))
                .containsExactly(new double[] {1 / 3.0, 1 / 6.0, 1 / 6.0, 1 / 3.0, 0}, within(1e-9));
    }
}
