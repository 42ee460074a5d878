package dev.ringway.bench.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.metadata.DefaultEndPoint;
import com.datastax.oss.driver.internal.core.metadata.DefaultNode;
import com.datastax.oss.driver.internal.core.metadata.token.DefaultReplicationStrategyFactory;
import com.datastax.oss.driver.internal.core.metadata.token.DefaultTokenMap;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import com.datastax.oss.driver.internal.core.metrics.MetricsFactory;
import dev.ringway.bench.Keys;
import dev.ringway.compat.Profiles;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Three replicas by NetworkTopologyStrategy, on three racks, with Cassandra's default of 16 tokens a node. */
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Cassandra extends Race {
    private static final int REPLICAS = 3;
    private static final int TOKENS = 16;
    private static final CqlIdentifier KEYSPACE = CqlIdentifier.fromInternal("shop");

    private Placement placement;
    private TokenMap tokenMap;

    @Setup
    public void setUp() throws ReflectiveOperationException {
        InternalDriverContext context = stub(
                InternalDriverContext.class,
                Map.of("getMetricsFactory", stub(MetricsFactory.class, Map.of()), "getSessionName", "bench"));
        SplittableRandom random = new SplittableRandom(1);
        Map<DefaultNode, Node> twins = new LinkedHashMap<>();
        for (int i = 0; i < nodes; i++) {
            Node node = Node.of("db" + i)
                    .withRack("rack" + i % 3)
                    .withTokens(random.longs(TOKENS).toArray());
            twins.put(driverNode(node, context), node);
        }
        Map<String, String> replication =
                Map.of("class", "org.apache.cassandra.locator.NetworkTopologyStrategy", "dc", "" + REPLICAS);
        tokenMap = DefaultTokenMap.build(
                List.copyOf(twins.keySet()),
                List.of(stub(
                        KeyspaceMetadata.class,
                        Map.of("getName", KEYSPACE, "isVirtual", false, "getReplication", replication))),
                new Murmur3TokenFactory(),
                new DefaultReplicationStrategyFactory(context),
                "bench");
        placement =
                Profiles.of(Scheme.of("cassandra").with("replication_factor", REPLICAS), Topology.of(twins.values()));
        start(
                key -> Set.copyOf(placement.replicas(key, REPLICAS)),
                key -> driverReplicas(key).stream().map(twins::get).collect(toSet()));
    }

    // Only the driver's own package, reading a live cluster, sets these fields.
    private static DefaultNode driverNode(Node node, InternalDriverContext context)
            throws ReflectiveOperationException {
        DefaultNode twin =
                new DefaultNode(new DefaultEndPoint(InetSocketAddress.createUnresolved(node.name(), 9042)), context);
        Set<String> tokens = node.tokens().stream().map(String::valueOf).collect(toSet());
        for (var value : Map.of("datacenter", "dc", "rack", node.rack(), "rawTokens", tokens)
                .entrySet()) {
            var field = DefaultNode.class.getDeclaredField(value.getKey());
            field.setAccessible(true);
            field.set(twin, value.getValue());
        }
        return twin;
    }

    private Collection<?> driverReplicas(String key) {
        return tokenMap.getReplicas(KEYSPACE, ByteBuffer.wrap(key.getBytes(UTF_8)));
    }

    @Benchmark
    public void ringway(Blackhole sink) {
        for (String key : keys) {
            sink.consume(placement.replicas(key, REPLICAS));
        }
    }

    @Benchmark
    public void driver(Blackhole sink) {
        for (String key : keys) {
            sink.consume(driverReplicas(key));
        }
    }
}
