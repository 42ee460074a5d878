package dev.ringway.bench.slots;

import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.dht.IPartitioner;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.dht.Token;
import org.apache.cassandra.dht.tokenallocator.TokenAllocator;

/**
 * Cassandra's own allocator classes, set up as a joining node sets them up by default: 16 tokens, for 3 copies. Takes
 * equal nodes, in no racks or in three. A ring of those tokens then gives the replicas that Cassandra would.
 */
final class CassandraAllocator implements Series.Contender {
    private static final int TOKENS = 16;
    private static final String PACKAGE = TokenAllocator.class.getPackageName();

    private final Map<String, Node> ring = new LinkedHashMap<>();

    CassandraAllocator() {
        DatabaseDescriptor.clientInitialization(false);
    }

    @Override
    public Placement changeTo(Topology next) {
        Queue<Node> gone = new ArrayDeque<>();
        ring.values().stream().filter(node -> !next.contains(node.name())).forEach(gone::add);
        gone.forEach(node -> ring.remove(node.name()));
        for (Node node : next.nodes()) {
            if (!ring.containsKey(node.name())) {
                // A replacement takes over the tokens of the node that it replaces.
                List<Long> tokens =
                        gone.isEmpty() ? allocate(node) : gone.remove().tokens();
                ring.put(node.name(), new Node(node.name(), node.address(), node.weight(), node.rack(), tokens));
            }
        }
        return Placements.ring(Topology.of(ring.values()));
    }

    // With as many racks as copies, Cassandra balances each rack as a ring of its own with one copy.
    private List<Long> allocate(Node joining) {
        NavigableMap<Token, String> taken = new TreeMap<>();
        for (Node node : ring.values()) {
            if (node.rack().equals(joining.rack())) {
                node.tokens().forEach(token -> taken.put(new Murmur3Partitioner.LongToken(token), node.name()));
            }
        }
        List<Long> tokens = new ArrayList<>();
        for (Token token :
                allocator(taken, joining.rack().isEmpty() ? Series.COPIES : 1).addUnit(joining.name(), TOKENS)) {
            tokens.add((Long) token.getTokenValue());
        }
        return tokens;
    }

    // By reflection, as the strategy's interface is not public.
    @SuppressWarnings("unchecked")
    private static TokenAllocator<String> allocator(NavigableMap<Token, String> taken, int copies) {
        try {
            Class<?> strategyType = Class.forName(PACKAGE + ".ReplicationStrategy");
            Object strategy = Proxy.newProxyInstance(
                    strategyType.getClassLoader(),
                    new Class<?>[] {strategyType},
                    (proxy, method, args) -> method.getName().equals("replicas") ? copies : args[0]);
            Constructor<?> constructor = Class.forName(PACKAGE
                            + (copies == 1 ? ".NoReplicationTokenAllocator" : ".ReplicationAwareTokenAllocator"))
                    .getDeclaredConstructor(NavigableMap.class, strategyType, IPartitioner.class);
            constructor.setAccessible(true);
            return (TokenAllocator<String>) constructor.newInstance(taken, strategy, Murmur3Partitioner.instance);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cassandra's allocator is not as expected", e);
        }
    }
}
