package dev.ringway.compat;

import dev.ringway.compat.internal.Murmur;
import dev.ringway.hash.KeyHash;
import dev.ringway.hash.RedisSlots;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Placements that put every key where another system does. A scheme names the profile and its options:
 *
 * <pre>{@code
 * Placement pool = Profiles.of(Scheme.of("twemproxy").with("hash", "murmur"), nodes);
 * Placement topic = Profiles.of(Scheme.of("kafka").with("partitions", 12));
 * }</pre>
 *
 * <p>Read a placement's {@linkplain Placement#warnings warnings}: they say where the real system has no fixed answer or
 * a harmful one. Every method throws a {@link PlacementException} for an unknown profile, an option that is not
 * modelled, or nodes that the system would not take.
 */
public final class Profiles {
    /** The names that {@link #of} knows. */
    public static final List<String> NAMES = List.of(
            "twemproxy",
            "redis-cluster",
            "cassandra",
            "kafka",
            "spymemcached",
            "libmemcached",
            "nginx",
            "haproxy",
            "guava-jump",
            "ex-hash-ring",
            "npm-hashring",
            "treemap");

    private Profiles() {}

    /** Places keys on these nodes as the system would. A node of weight 0 is left out. */
    public static Placement of(Scheme scheme, Topology nodes) {
        Profile profile = named(scheme.name());
        return profile.place(new Draft(profile, scheme, nodes));
    }

    /** Places keys on numbers, for a profile that has {@linkplain #numberedOwners numbered owners}. */
    public static Placement of(Scheme scheme) {
        return of(
                scheme,
                numberedOwners(scheme).orElseThrow(() -> new PlacementException(scheme.name() + " needs nodes")));
    }

    /** Returns Kafka's partitions, Guava's buckets or Redis Cluster's slots, and nothing for other profiles. */
    public static Optional<Topology> numberedOwners(Scheme scheme) {
        Profile profile = named(scheme.name());
        if (profile instanceof RedisCluster) {
            return Optional.of(Topology.numbered(RedisSlots.COUNT));
        }
        return profile instanceof Counted counted ? Optional.of(counted.owners(scheme)) : Optional.empty();
    }

    /** Returns the name of the option that counts a scheme's owners, if one does. */
    public static Optional<String> countOption(String scheme) {
        return NAMES.contains(scheme) && named(scheme) instanceof Counted counted
                ? Optional.of(counted.countOption())
                : Optional.empty();
    }

    /** Returns whether the nodes are named 0, 1, 2 and so on, in order. */
    public static boolean isNumbered(Topology nodes) {
        return IntStream.range(0, nodes.size())
                .allMatch(i -> nodes.node(i).name().equals(Integer.toString(i)));
    }

    /**
     * Returns the nodes of one scheme as another can use them. A profile's tokens, such as Redis Cluster's slots, mean
     * nothing to any other scheme and are dropped.
     */
    public static Topology carryOver(Topology nodes, Scheme from, String to) {
        if (from.name().equals(to)
                || !NAMES.contains(from.name())
                || nodes.nodes().stream().allMatch(node -> node.tokens().isEmpty())) {
            return nodes;
        }
        return Topology.of(nodes.nodes().stream().map(node -> node.withTokens()).toList());
    }

    /** Returns the hash whose positions are Cassandra's signed tokens, if the scheme has {@code output=token}. */
    public static Optional<KeyHash> tokenOutput(Scheme scheme) {
        ProfileOptions options = new ProfileOptions(scheme);
        if (!scheme.name().equals("cassandra")
                || !Cassandra.Settings.read(options).printsTokens()) {
            return Optional.empty();
        }
        options.finish();
        return Optional.of(Murmur.CASSANDRA);
    }

    private static Profile named(String name) {
        return switch (name) {
            case "twemproxy" -> new Twemproxy();
            case "redis-cluster" -> new RedisCluster();
            case "cassandra" -> new Cassandra();
            case "kafka" -> new Kafka();
            case "spymemcached" -> new Spymemcached();
            case "libmemcached" -> new Libmemcached();
            case "nginx" -> new Nginx();
            case "haproxy" -> new Haproxy();
            case "guava-jump" -> new GuavaJump();
            case "ex-hash-ring" -> new ExHashRing();
            case "npm-hashring" -> new NpmHashring();
            case "treemap" -> new TreeMapRing();
            default ->
                throw new PlacementException(
                        "unknown profile '" + name + "'; choose one of " + String.join(", ", NAMES));
        };
    }
}
