package dev.ringway.bench.lookups;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import com.google.common.hash.HashFunction;
import dev.ringway.bench.Keys;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** From a string key to its node, on one thread. */
@State(Scope.Thread)
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Lookups {
    private static final Hasher64 XXH3 = Hashing.xxh3_64();
    private static final HashFunction GUAVA_HASH = com.google.common.hash.Hashing.murmur3_32_fixed();
    // Fewer keys, where one lookup takes microseconds.
    private static final int FEW = 1024;
    private static final int RACKS = 3;

    @Param("10")
    int nodes;

    @Param("ring")
    String algorithm;

    @Param("SHORT")
    Keys shape;

    @Param("false")
    boolean weighted;

    private final ConsistentBucketHasher jumpBack =
            ConsistentHashing.jumpBackHash(PseudoRandomGeneratorProvider.splitMix64_V1());
    private String[] keys;
    private String[] names;
    private byte[][] nameBytes;
    private Topology topology;
    private Placement placement;
    private TreeMapRing treeMap;
    private Map<String, String> rackOf;

    public static List<String> names(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "cache-" + i + ".example:6379")
                .toList();
    }

    @Setup
    public void setUp() {
        names = names(nodes).toArray(new String[0]);
        nameBytes = Arrays.stream(names).map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        topology = Topology.of(IntStream.range(0, nodes)
                .mapToObj(i ->
                        Node.of(names[i]).withWeight(weighted ? 1 + i % 4 : 1).withRack("rack-" + i * RACKS / nodes))
                .toList());
        rackOf = topology.nodes().stream().collect(Collectors.toMap(Node::name, Node::rack));
        placement = Schemes.place(Schemes.forReplicas(Scheme.of(algorithm), RACKS), topology);
        treeMap = new TreeMapRing(List.of(names), Placements.DEFAULT_POINTS);
        keys = shape.generate();
        System.gc(); // Compacts the tree, as a long-running service would have.
    }

    @Benchmark
    public void ringway(Blackhole sink) {
        for (String key : keys) {
            sink.consume(placement.owner(key));
        }
    }

    @Benchmark
    public void treeMap(Blackhole sink) {
        for (String key : keys) {
            sink.consume(treeMap.owner(key));
        }
    }

    @Benchmark
    public void ringwayReplicas(Blackhole sink) {
        for (String key : keys) {
            sink.consume(placement.replicas(key, RACKS).get(RACKS - 1));
        }
    }

    @Benchmark
    public void treeMapReplicas(Blackhole sink) {
        for (String key : keys) {
            sink.consume(treeMap.replicas(key, RACKS, rackOf).get(RACKS - 1));
        }
    }

    @Benchmark
    public void hash4jJump(Blackhole sink) {
        for (String key : keys) {
            sink.consume(names[jumpBack.getBucket(XXH3.hashBytesToLong(key.getBytes(UTF_8)), names.length)]);
        }
    }

    @Benchmark
    public void guavaJump(Blackhole sink) {
        for (String key : keys) {
            sink.consume(names[
                    com.google.common.hash.Hashing.consistentHash(GUAVA_HASH.hashString(key, UTF_8), names.length)]);
        }
    }

    /** Rendezvous as it is usually written: a hash of key and name, joined, for each node. */
    @Benchmark
    @OperationsPerInvocation(FEW)
    public void usualRendezvous(Blackhole sink) {
        for (int i = 0; i < FEW; i++) {
            String key = keys[i];
            sink.consume(
                    highest(node -> XXH3.hashBytesToLong(key.concat(names[node]).getBytes(UTF_8))));
        }
    }

    /** The same at its best, in a reused buffer. */
    @Benchmark
    @OperationsPerInvocation(FEW)
    public void tunedRendezvous(Blackhole sink) {
        byte[] buffer = new byte[512];
        for (int i = 0; i < FEW; i++) {
            byte[] key = keys[i].getBytes(UTF_8);
            System.arraycopy(key, 0, buffer, 0, key.length);
            sink.consume(highest(node -> {
                System.arraycopy(nameBytes[node], 0, buffer, key.length, nameBytes[node].length);
                return XXH3.hashBytesToLong(buffer, 0, key.length + nameBytes[node].length);
            }));
        }
    }

    private String highest(IntToLongFunction scores) {
        int best = 0;
        long highest = Long.MIN_VALUE;
        for (int node = 0; node < names.length; node++) {
            long score = scores.applyAsLong(node);
            if (score > highest) {
                highest = score;
                best = node;
            }
        }
        return names[best];
    }

    @Benchmark
    @OperationsPerInvocation(1)
    public Placement buildRing() {
        return Placements.ring(topology);
    }

    @Benchmark
    @OperationsPerInvocation(1)
    public TreeMapRing buildTreeMap() {
        return new TreeMapRing(List.of(names), Placements.DEFAULT_POINTS);
    }
}
