package dev.ringway.bench.slots;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import dev.ringway.bench.Keys;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** From an array of ready hashes to an array of node numbers. */
@State(Scope.Thread)
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Batches {
    @Param("10")
    int nodes;

    private final long[] hashes = new SplittableRandom(1).longs(Keys.COUNT).toArray();
    private final int[] owners = new int[Keys.COUNT];
    private final ConsistentBucketHasher jumpBack =
            ConsistentHashing.jumpBackHash(PseudoRandomGeneratorProvider.splitMix64_V1());
    private Placement table;

    @Setup
    public void setUp() {
        table = Planner.table(Topology.numbered(nodes), Series.COPIES);
    }

    @Benchmark
    public int[] ringway() {
        table.ownerIndexesAt(hashes, owners, hashes.length);
        return owners;
    }

    @Benchmark
    public int[] hash4j() {
        for (int i = 0; i < hashes.length; i++) {
            owners[i] = jumpBack.getBucket(hashes[i], nodes);
        }
        return owners;
    }
}
