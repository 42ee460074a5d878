package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.ReplicaPicker;
import dev.ringway.placement.internal.Requirements;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Every node draws a number for the key, and the lowest cost wins. The cost is -ln(1 - draw) / weight, an exponential
 * variable, so a node wins in proportion to its weight. Ties go to the lower draw, then to the first name.
 *
 * <p>Two shortcuts never change an answer. Band {@code b} holds every node whose cost is below 2^b over the total
 * weight, which is about 2^b nodes, and one product and one comparison rule out each of the others. And costs are
 * estimated with the processor's quick logarithm; the portable one, which defines them, only settles near ties.
 */
final class Rendezvous extends Placement {
    // A ticket is a draw of 48 bits above the node's rank by name, so one comparison settles draw and tie.
    private static final int DRAW_BITS = 48;
    private static final int RANK_BITS = 15;
    private static final long RANK_MASK = (1L << RANK_BITS) - 1;
    private static final double DRAW_SCALE = 0x1p-48;
    // Far above the rounding error of an estimate.
    private static final double MARGIN = 1 + 1e-9;
    private static final int BAND_FOR_OWNER = 2;
    private static final int BAND_FOR_SEVERAL = 3;
    private static final int BAND_STEP = 3;
    private static final int MANY_NODES = 64;

    // All by rank.
    private final int[] nodes;
    private final long[] seeds;
    private final double[] weights;
    // The draws that put a node in band 0.
    private final long[] limits;

    private final double totalWeight;
    private final boolean equalWeights;

    Rendezvous(Topology topology, KeyHash hash) {
        super(topology, hash, SchemeOptions.describe("rendezvous", hash));
        Requirements.noTokens("rendezvous", topology);
        nodes = topology.activeByName();
        totalWeight = topology.nodes().stream().mapToDouble(Node::weight).sum();
        equalWeights = topology.hasEqualWeights();
        seeds = new long[nodes.length];
        weights = new double[nodes.length];
        limits = new long[nodes.length];
        for (int rank = 0; rank < nodes.length; rank++) {
            Node node = topology.node(nodes[rank]);
            seeds[rank] = hash.withoutHashTags().hash(node.name().getBytes(UTF_8)) | 1;
            weights[rank] = node.weight();
            limits[rank] = (long) (node.weight() / totalWeight / DRAW_SCALE * MARGIN) + 1;
        }
    }

    @Override
    public int ownerIndexAt(long position) {
        if (equalWeights) {
            return nodes[lowestTicket(position)];
        }
        return nodes[seeds.length < MANY_NODES ? lowestCostOfFew(position) : lowestCost(position)];
    }

    private int lowestTicket(long position) {
        long lowest = Long.MAX_VALUE;
        if (seeds.length >= MANY_NODES) {
            // Two draws on average are this low, so the processor guesses the branch right.
            long likely = 2 * limits[0];
            for (int rank = 0; rank < seeds.length; rank++) {
                if (bits(position, rank) < likely) {
                    lowest = Math.min(lowest, ticket(position, rank));
                }
            }
        }
        if (lowest == Long.MAX_VALUE) {
            for (int rank = 0; rank < seeds.length; rank++) {
                lowest = Math.min(lowest, ticket(position, rank));
            }
        }
        return rankOf(lowest);
    }

    // Among few nodes a branch on the band is a coin toss. This takes none, and nearly always finds a clear winner,
    // as d + d²/2 <= -ln(1 - d) <= d + d²/2 / (1 - d).
    private int lowestCostOfFew(long position) {
        long lowest = Long.MAX_VALUE;
        long second = Long.MAX_VALUE;
        for (int rank = 0; rank < seeds.length; rank++) {
            double draw = draw(position, rank);
            long floor = bid((draw + draw * draw / 2) / weights[rank], rank);
            second = lesser(second, lowest + floor - lesser(lowest, floor));
            lowest = lesser(lowest, floor);
        }
        int best = rankOf(lowest);
        double draw = draw(position, best);
        double ceiling = (draw + draw * draw / 2 / (1 - draw)) / weights[best];
        return ceiling * MARGIN < Double.longBitsToDouble(second) ? best : lowestCost(position);
    }

    // For numbers of 0 or more. Math.min may become a branch.
    private static long lesser(long a, long b) {
        return b + ((a - b) & ((a - b) >> 63));
    }

    private int lowestCost(long position) {
        for (int band = BAND_FOR_OWNER; ; band += BAND_STEP) {
            int best = 0;
            double lowest = Double.POSITIVE_INFINITY;
            for (int rank = nextInBand(position, band, 0); rank >= 0; rank = nextInBand(position, band, rank + 1)) {
                double cost = estimate(position, rank);
                if (cost < lowest * MARGIN && (cost * MARGIN < lowest || beats(position, rank, best))) {
                    best = rank;
                    lowest = cost;
                }
            }
            if (lowest < sureBelow(band)) {
                return best;
            }
        }
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        return offer(position, node -> true, taker);
    }

    // Passing over the nodes of racks that are full spares sorting them all on the way to a rack with few nodes.
    @Override
    protected void findReplicas(long position, int[] into) {
        ReplicaPicker picker = ReplicaPicker.acrossRacks(topology().racks(), into.length);
        offer(position, picker::wouldTake, picker);
        picker.copyInRank(into);
    }

    // Each wider band starts again from the best node.
    private boolean offer(long position, IntPredicate wanted, IntPredicate taker) {
        long[] bids = new long[2 << BAND_FOR_SEVERAL];
        for (int band = BAND_FOR_SEVERAL; ; band += BAND_STEP) {
            int count = 0;
            for (int rank = nextInBand(position, band, 0); rank >= 0; rank = nextInBand(position, band, rank + 1)) {
                if (wanted.test(nodes[rank])) {
                    bids = count < bids.length ? bids : Arrays.copyOf(bids, 4 * count);
                    bids[count++] = bid(estimate(position, rank), rank);
                }
            }
            sort(position, bids, count);
            double sure = sureBelow(band);
            int offered = 0;
            for (; offered < count && Double.longBitsToDouble(bids[offered]) < sure; offered++) {
                if (taker.test(nodes[rankOf(bids[offered])])) {
                    return true;
                }
            }
            if (offered == nodes.length || band >= DRAW_BITS) {
                return false;
            }
        }
    }

    private void sort(long position, long[] bids, int count) {
        Arrays.sort(bids, 0, count);
        for (int i = 1; i < count; i++) {
            long bid = bids[i];
            int place = i;
            while (place > 0
                    && bid - bids[place - 1] < 4 * RANK_MASK
                    && beats(position, rankOf(bid), rankOf(bids[place - 1]))) {
                bids[place] = bids[place - 1];
                place--;
            }
            bids[place] = bid;
        }
    }

    /** Returns the first rank at or after {@code from} that is in the band, or -1. No cost is below draw / weight. */
    private int nextInBand(long position, int band, int from) {
        for (int rank = from; rank < seeds.length; rank++) {
            if (bits(position, rank) >>> band < limits[rank]) {
                return rank;
            }
        }
        return -1;
    }

    /** Returns the estimate below which a node beats all that are outside the band. */
    private double sureBelow(int band) {
        return band >= DRAW_BITS ? Double.POSITIVE_INFINITY : (double) (1L << band) / totalWeight / MARGIN;
    }

    // With equal weights the draw gives the same order as the cost. 1 - draw is exact, so log is as good as log1p.
    private double estimate(long position, int rank) {
        double draw = draw(position, rank);
        return (equalWeights ? draw : Math.abs(Math.log(1 - draw))) / weights[rank];
    }

    private boolean beats(long position, int rank, int rival) {
        double lead = cost(position, rival) - cost(position, rank);
        return lead != 0 ? lead > 0 : ticket(position, rank) < ticket(position, rival);
    }

    private double cost(long position, int rank) {
        return -StrictMath.log1p(-draw(position, rank)) / weights[rank];
    }

    private double draw(long position, int rank) {
        return (double) bits(position, rank) * DRAW_SCALE;
    }

    private long bits(long position, int rank) {
        return ((position ^ seeds[rank]) * seeds[rank]) >>> (Long.SIZE - DRAW_BITS);
    }

    private long ticket(long position, int rank) {
        return (bits(position, rank) << RANK_BITS) | rank;
    }

    // The upper bits of a cost above the node's rank. Positive doubles sort as their bits do.
    private static long bid(double cost, int rank) {
        return (Double.doubleToRawLongBits(cost) & ~RANK_MASK) | rank;
    }

    private static int rankOf(long ticketOrBid) {
        return (int) (ticketOrBid & RANK_MASK);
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
