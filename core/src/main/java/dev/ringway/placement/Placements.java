package dev.ringway.placement;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.Points;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.List;

/**
 * Ringway's own algorithms. Take {@link #ring} unless you know why not.
 *
 * <p>All of them spread replicas over racks, and leave out nodes of weight 0. One that cannot honour the nodes'
 * weights or tokens throws a {@link PlacementException} that says so. Keys are hashed by {@link KeyHash#xxh3} unless
 * another hash is given.
 */
public final class Placements {
    /** The ring's points for each unit of weight. Shares then deviate by about 6%. */
    public static final int DEFAULT_POINTS = 256;

    /** Maglev's table size, which suits up to about 1,000 nodes. */
    public static final int DEFAULT_TABLE_SIZE = 65_537;

    /** Multi-probe's probes. The fullest node then has about 1.05 times the mean. */
    public static final int DEFAULT_PROBES = 21;

    /** The names that {@link #of} knows. */
    public static final List<String> NAMES = List.of("ring", "rendezvous", "jump", "maglev", "multi-probe", "modulo");

    private Placements() {}

    /**
     * The ring (Karger et al., 1997). Honours weights and tokens. A change moves keys only to or from the node that
     * changed. Constant time on average.
     */
    public static Placement ring(Topology nodes) {
        return ring(nodes, KeyHash.xxh3(), DEFAULT_POINTS);
    }

    public static Placement ring(Topology nodes, KeyHash hash) {
        return ring(nodes, hash, DEFAULT_POINTS);
    }

    /** A ring with {@code points} for each unit of weight. Shares deviate by about 1/√points. */
    public static Placement ring(Topology nodes, KeyHash hash, int points) {
        return new Ring(nodes, hash, points);
    }

    /**
     * Weighted rendezvous hashing (Thaler and Ravishankar, 1998; Schindelhauer and Schomaker, 2005). Shares follow the
     * weights exactly, and a change moves keys only to or from the node that changed. Time grows with the nodes.
     */
    public static Placement rendezvous(Topology nodes) {
        return rendezvous(nodes, KeyHash.xxh3());
    }

    public static Placement rendezvous(Topology nodes, KeyHash hash) {
        return new Rendezvous(nodes, hash);
    }

    /**
     * JumpBackHash (Ertl, 2024), with removal of any node. Equal weights only. Shares are exactly even, and a change
     * moves keys only to or from the node that changed.
     *
     * <p>The nodes' order matters, and so does every change since. Change it by {@link Placement#with}, and store its
     * {@link JumpPlacement#buckets}.
     */
    public static JumpPlacement jump(Topology nodes) {
        return jump(nodes, KeyHash.xxh3());
    }

    public static JumpPlacement jump(Topology nodes, KeyHash hash) {
        return new JumpPlacement(nodes, hash, JumpPlacement.activeNames(nodes));
    }

    /**
     * Maglev (Eisenbud et al., 2016). Honours weights, with nearly exact shares and one table read a lookup. A change
     * also moves a few keys between nodes that did not change.
     */
    public static Placement maglev(Topology nodes) {
        return maglev(nodes, KeyHash.xxh3(), DEFAULT_TABLE_SIZE);
    }

    /** Maglev with a table of {@code size}: a prime, best 100 times the most nodes that you will ever have. */
    public static Placement maglev(Topology nodes, KeyHash hash, int size) {
        return new Maglev(nodes, hash, size);
    }

    /**
     * Multi-probe hashing (Appleton and O'Reilly, 2015). Equal weights only. With one point a node, none gets much
     * more than the mean, though some get much less. A change moves keys only to or from the node that changed.
     */
    public static Placement multiProbe(Topology nodes) {
        return multiProbe(nodes, KeyHash.xxh3(), DEFAULT_PROBES);
    }

    public static Placement multiProbe(Topology nodes, KeyHash hash, int probes) {
        return new MultiProbe(nodes, hash, probes);
    }

    /** The hash modulo the number of nodes: the baseline. Equal weights only. Any change moves most keys. */
    public static Placement modulo(Topology nodes) {
        return modulo(nodes, KeyHash.xxh3());
    }

    public static Placement modulo(Topology nodes, KeyHash hash) {
        return new Modulo(nodes, hash);
    }

    /** Builds the algorithm that a scheme names, one of {@link #NAMES}, and refuses options that it does not have. */
    public static Placement of(Scheme scheme, Topology nodes) {
        SchemeOptions options = new SchemeOptions(scheme);
        KeyHash hash = options.keyHash();
        int size = switch (scheme.name()) {
            case "ring" -> options.number("points", DEFAULT_POINTS, 1, Points.MAX);
            case "maglev" -> options.number("table_size", DEFAULT_TABLE_SIZE, 2, Maglev.MAX_TABLE_SIZE);
            case "multi-probe" -> options.number("probes", DEFAULT_PROBES, 1, MultiProbe.MAX_PROBES);
            default -> 0;
        };
        options.refuseOthers();
        return switch (scheme.name()) {
            case "ring" -> ring(nodes, hash, size);
            case "rendezvous" -> rendezvous(nodes, hash);
            case "jump" -> jump(nodes, hash);
            case "maglev" -> maglev(nodes, hash, size);
            case "multi-probe" -> multiProbe(nodes, hash, size);
            case "modulo" -> modulo(nodes, hash);
            default -> throw new PlacementException("unknown algorithm '" + scheme.name() + "'");
        };
    }
}
