package dev.ringway.simulation.run;

import dev.ringway.replication.Status;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.message.Envelope;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;

/**
 * What it costs to start a cluster with the server's settings and 16,384 slots, to leave it idle, and to lose one node
 * that no gossip reports. Counts are over all nodes, and times are simulated, so they leave out the processor's.
 *
 * @param idleMessages in one second, like {@code idleBytes} and {@code idleSyncs}
 * @param claims after the loss
 * @param bytes sent from the loss until every slot is swept again, less the heartbeats
 * @param millis from the loss until every slot is served again
 */
public record Failover(
        long claimsAtStart, long idleMessages, long idleBytes, long idleSyncs, long claims, long bytes, long millis) {
    private static final long SECOND = 1000 * World.MILLI;

    public static Failover measure(int nodes) {
        World world = new World(1);
        Cluster cluster = new Cluster(world, Settings.DEFAULT, nodes, 3);
        cluster.startAll();
        await(cluster, status -> status.serving() - status.shortOfCopies());
        world.runFor(2 * SECOND);
        Map<Counter, Long> started = totals(cluster);
        world.runFor(SECOND);
        Map<Counter, Long> idled = totals(cluster);

        cluster.machines().get(0).losePower();
        Map<Counter, Long> killed = totals(cluster);
        long millis = await(cluster, Status::serving);
        await(cluster, Status::swept);
        Map<Counter, Long> recovered = totals(cluster);
        return new Failover(
                growth(Map.of(), started, Counter.CLAIMS),
                growth(started, idled, Counter.MESSAGES_SENT),
                growth(started, idled, Counter.BYTES_SENT),
                growth(started, idled, Counter.SYNCS),
                growth(killed, recovered, Counter.CLAIMS),
                growth(killed, recovered, Counter.BYTES_SENT)
                        - growth(killed, recovered, Counter.MESSAGES_SENT) * Envelope.Header.BYTES,
                millis);
    }

    /** Returns the milliseconds until the nodes' counts add up to all slots. */
    private static long await(Cluster cluster, ToIntFunction<Status> slots) {
        World world = cluster.world();
        long start = world.now();
        BooleanSupplier all = () -> cluster.running().stream()
                        .map(machine -> machine.node().status())
                        .mapToInt(slots)
                        .sum()
                == cluster.slots();
        if (!world.runUntil(all, 50 * World.MILLI, 30 * SECOND)) {
            throw new IllegalStateException("the cluster did not come to serve all its slots");
        }
        return (world.now() - start) / World.MILLI;
    }

    private static Map<Counter, Long> totals(Cluster cluster) {
        Map<Counter, Long> totals = new EnumMap<>(Counter.class);
        for (Machine machine : cluster.running()) {
            machine.node().status().counters().forEach((counter, count) -> totals.merge(counter, count, Long::sum));
        }
        return totals;
    }

    private static long growth(Map<Counter, Long> before, Map<Counter, Long> after, Counter counter) {
        return after.getOrDefault(counter, 0L) - before.getOrDefault(counter, 0L);
    }
}
