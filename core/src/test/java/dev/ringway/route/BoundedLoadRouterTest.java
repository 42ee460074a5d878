package dev.ringway.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.compat.Profiles;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class BoundedLoadRouterTest {
    @ParameterizedTest
    @FieldSource("dev.ringway.placement.Placements#NAMES")
    void oneHotKeyNeverTakesANodeOverItsBound(String algorithm) {
        Placement placement = Placements.of(Scheme.of(algorithm), Topology.numbered(10));
        BoundedLoadRouter router = new BoundedLoadRouter(placement, 0.1);
        assertThat(router.acquire("hot").node()).isEqualTo(placement.owner("hot"));
        for (int open = 2; open <= 1000; open++) {
            assertThat(router.load(router.acquire("hot").node().name())).isLessThanOrEqualTo((11L * open + 99) / 100);
        }
    }

    @Test
    void boundsFollowWeightsAsLeasesComeAndGo() {
        Topology nodes = Topology.named("a", "b", "c", "d").withWeight("c", 6).withWeight("d", 0);
        BoundedLoadRouter router = new BoundedLoadRouter(Placements.ring(nodes), 0);
        List<BoundedLoadRouter.Lease> open = new ArrayList<>();
        Random random = new Random(1);
        for (int step = 0; step < 5000; step++) {
            open.add(router.acquire("key" + random.nextInt(3)));
            Node node = open.get(open.size() - 1).node();
            assertThat(router.load(node.name())).isLessThanOrEqualTo((long) Math.ceil(open.size() * node.weight() / 8));
            if (random.nextInt(5) < 2) {
                open.remove(random.nextInt(open.size())).close();
            }
        }
    }

    @Test
    void oneNodeTakesEverythingAndClosingTwiceCountsOnce() {
        BoundedLoadRouter router = new BoundedLoadRouter(Placements.ring(Topology.named("only")), 0);
        BoundedLoadRouter.Lease first = router.acquire("k");
        assertThat(router.acquire("k").node().name()).isEqualTo("only");
        first.close();
        first.close();
        assertThat(router.load("only")).isOne();
    }

    @Test
    void theBoundHoldsUnderThreads() throws InterruptedException {
        Topology nodes = Topology.numbered(8);
        BoundedLoadRouter router = new BoundedLoadRouter(Placements.ring(nodes), 0.25);
        List<BoundedLoadRouter.Lease> leases = Collections.synchronizedList(new ArrayList<>());
        List<Thread> threads = IntStream.range(0, 8)
                .mapToObj(i -> new Thread(() ->
                        IntStream.range(0, 10_000).forEach(n -> leases.add(router.acquire("k" + n % 2)))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        List<Long> loads =
                nodes.nodes().stream().map(node -> router.load(node.name())).toList();
        assertThat(loads).allMatch(load -> load <= 12_500);
        assertThat(loads.stream().mapToLong(Long::longValue).sum()).isEqualTo(80_000);
        leases.parallelStream().forEach(BoundedLoadRouter.Lease::close);
        assertThat(nodes.nodes()).allMatch(node -> router.load(node.name()) == 0);
    }

    @Test
    void loadsSurviveAChangeOfNodes() {
        Placement one = Placements.ring(Topology.named("a"));
        BoundedLoadRouter router = new BoundedLoadRouter(one, 0);
        BoundedLoadRouter.Lease lease = router.acquire("k");
        router.update(one.with(Topology.named("a", "b")));
        assertThat(router.acquire("k").node().name()).isEqualTo("b");
        lease.close();
        assertThat(router.load("a")).isZero();
        assertThatThrownBy(() -> new BoundedLoadRouter(one, -0.1)).hasMessageContaining("epsilon");
    }

    @Test
    void aNodeThatIsMarkedDownLeavesItsShareToTheOthers() {
        Placement upstream = Profiles.of(Scheme.of("nginx").with("down", "c,d"), Topology.named("a", "b", "c", "d"));
        BoundedLoadRouter router = new BoundedLoadRouter(upstream, 0);
        IntStream.range(0, 100).forEach(i -> router.acquire("hot"));
        assertThat(List.of(router.load("a"), router.load("b"))).containsOnly(50L);
    }
}
