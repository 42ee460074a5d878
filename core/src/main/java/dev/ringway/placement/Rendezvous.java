package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Every node draws a number for the key, and the lowest cost wins. The cost is -ln(1 - draw) / weight, an exponential
 * variable, so a node wins in proportion to its weight. Ties go to the lower draw, then to the first name.
 */
final class Rendezvous extends Placement {
    // A ticket is a draw of 48 bits above the node's rank by name, so one comparison settles draw and tie.
    private static final int DRAW_BITS = 48;
    private static final int RANK_BITS = 15;
    private static final long RANK_MASK = (1L << RANK_BITS) - 1;
    private static final double DRAW_SCALE = 0x1p-48;
    // Far above the rounding error of a bound, so that the shortcuts never change an answer.
    private static final double MARGIN = 1 + 1e-9;

    private static final double MOST_COST = 34; // -ln(2^-48), at weight 1.
    private static final double NODES_IN_FIRST_BAND = 6;

    private static final int MANY_NODES = 64;

    // All by rank.
    private final int[] nodes;
    private final long[] seeds;
    private final double[] weights;
    private final double[] inverseWeights;
    private final boolean equalWeights;
    private final double leastWeight;
    private final double firstBand;
    // On average two nodes draw less than this.
    private final long likelyBits;

    Rendezvous(Topology topology, KeyHash hash) {
        super(topology, hash, SchemeOptions.describe("rendezvous", hash));
        Requirements.noTokens("rendezvous", topology);
        nodes = topology.activeByName();
        seeds = new long[nodes.length];
        weights = new double[nodes.length];
        inverseWeights = new double[nodes.length];
        for (int rank = 0; rank < nodes.length; rank++) {
            Node node = topology.node(nodes[rank]);
            seeds[rank] = hash.withoutHashTags().hash(node.name().getBytes(UTF_8)) | 1;
            weights[rank] = node.weight();
            inverseWeights[rank] = 1 / node.weight();
        }
        equalWeights = topology.hasEqualWeights();
        likelyBits = (2L << DRAW_BITS) / nodes.length;
        leastWeight = Arrays.stream(weights).min().orElseThrow();
        firstBand = NODES_IN_FIRST_BAND / Arrays.stream(weights).sum();
    }

    @Override
    public int ownerIndexAt(long position) {
        return nodes[equalWeights ? lowestTicket(position) : lowestCost(position)];
    }

    private int lowestTicket(long position) {
        long lowest = Long.MAX_VALUE;
        if (seeds.length >= MANY_NODES) {
            // Few draws are this low, so the processor guesses the branch right and most nodes cost one product.
            for (int rank = 0; rank < seeds.length; rank++) {
                if (bits(position, rank) < likelyBits) {
                    lowest = Math.min(lowest, ticket(position, rank));
                }
            }
        }
        if (lowest == Long.MAX_VALUE) {
            for (int rank = 0; rank < seeds.length; rank++) {
                lowest = Math.min(lowest, ticket(position, rank));
            }
        }
        return (int) (lowest & RANK_MASK);
    }

    private long bits(long position, int rank) {
        return ((position ^ seeds[rank]) * seeds[rank]) >>> (Long.SIZE - DRAW_BITS);
    }

    private long ticket(long position, int rank) {
        return (bits(position, rank) << RANK_BITS) | rank;
    }

    private double draw(long position, int rank) {
        return (double) bits(position, rank) * DRAW_SCALE;
    }

    // Logarithms are slow, and d <= -ln(1 - d) <= d / (1 - d) nearly always finds the winner without one.
    private int lowestCost(long position) {
        int best = 0;
        double lowest = Double.MAX_VALUE;
        double second = Double.MAX_VALUE;
        for (int rank = 0; rank < seeds.length; rank++) {
            double floor = draw(position, rank) * inverseWeights[rank];
            if (floor < second) {
                second = Math.max(floor, lowest);
                if (floor < lowest) {
                    lowest = floor;
                    best = rank;
                }
            }
        }
        double ceiling = lowest / (1 - draw(position, best)) * MARGIN;
        if (second <= ceiling) {
            for (int rank = 0; rank < seeds.length; rank++) {
                if (rank != best && draw(position, rank) * inverseWeights[rank] <= ceiling) {
                    best = beats(position, rank, best) ? rank : best;
                }
            }
        }
        return best;
    }

    private boolean beats(long position, int rank, int rival) {
        double lead = cost(position, rival) - cost(position, rank);
        return lead != 0 ? lead > 0 : ticket(position, rank) < ticket(position, rival);
    }

    private double cost(long position, int rank) {
        return -StrictMath.log1p(-draw(position, rank)) / weights[rank];
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        return offer(position, node -> true, taker);
    }

    // Passing over the nodes of racks that are full spares sorting them all on the way to a rack with few nodes.
    @Override
    protected void findReplicas(long position, int[] into) {
        ReplicaPicker picker = replicaPicker(into.length);
        offer(position, picker::wouldTake, picker);
        picker.copyInRank(into);
    }

    // Sorting every node would waste most of the work, so it takes them in bands of cost, each wider than the last.
    private boolean offer(long position, IntPredicate wanted, IntPredicate taker) {
        List<Bid> band = new ArrayList<>();
        double from = 0;
        for (double to = firstBand; from <= MOST_COST / leastWeight; to *= 8) {
            band.clear();
            double bound = to * MARGIN;
            for (int rank = 0; rank < seeds.length; rank++) {
                double floor = draw(position, rank) * inverseWeights[rank];
                if (floor < bound && wanted.test(nodes[rank])) {
                    // With equal weights the draw gives the same order as the cost.
                    double cost = equalWeights ? floor : cost(position, rank);
                    if (cost >= from && cost < to) {
                        band.add(new Bid(cost, ticket(position, rank)));
                    }
                }
            }
            band.sort(null);
            for (Bid bid : band) {
                if (taker.test(nodes[(int) (bid.ticket & RANK_MASK)])) {
                    return true;
                }
            }
            from = to;
        }
        return false;
    }

    private record Bid(double cost, long ticket) implements Comparable<Bid> {
        @Override
        public int compareTo(Bid other) {
            int byCost = Double.compare(cost, other.cost);
            return byCost != 0 ? byCost : Long.compare(ticket, other.ticket);
        }
    }

    @Override
    public long tableBytes() {
        return (Integer.BYTES + 3L * Long.BYTES) * nodes.length;
    }

    @Override
    public Placement with(Topology next) {
        return new Rendezvous(next, keyHash());
    }
}
