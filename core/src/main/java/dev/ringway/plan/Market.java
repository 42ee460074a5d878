package dev.ringway.plan;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best direct trade for a need. Scores are costs in replica sets: a trade that makes a new set costs 1, and
 * one that ends a set gains 1. The other weights were tuned on the churn of the {@code slots} benchmark.
 */
final class Market {
    private static final double SENDING = 100;
    private static final double PROGRESS = 0.7;
    private static final double CUT = 0.3;
    private static final double KINSHIP = 0.15;
    private static final double MIXING = 2;
    private static final double FULLEST_GIVER = 10;
    private static final double EMPTIEST_TAKER = 1;
    private static final double HUNGRY_TAKER = 2;

    // A set may hold this part of a node's data, so that recovery from a failure is spread over many nodes.
    private static final double LARGEST_SET = 1.0 / 6;

    // A good mix costs replica sets, so it counts for less as their number nears this.
    private static final double MOST_SETS_PER_NODE = 9;
    private static final double FADE = 3;

    // How many partners, and how many lots of each giver, are compared for one trade.
    private static final int MOST_TAKERS = 256;
    private static final int MOST_GIVERS = 24;
    private static final int PARTNERS_IN_BULK = 4;
    private static final int MOST_LOTS = 96;

    // Once the racks' rule has turned down this many partners from one rack, the search passes over the rest.
    private static final int MOST_REFUSALS = SlotTable.MAX_REPLICAS;

    private final Draft draft;
    private final Goals goals;
    private final Band band;
    private final boolean bulk;
    private final double mixing;

    // The state of one search.
    private final int[] refusalsByRack;
    private int partnersLeft;
    private @Nullable Trade best;
    private double bestScore;

    record Trade(Lot lot, int giver, int taker, Amount amount) {}

    /** With {@code bulk}, there are too many trades to make for a long search before each. */
    Market(Draft draft, Band band, boolean bulk) {
        this.draft = draft;
        this.band = band;
        this.bulk = bulk;
        goals = draft.goals;
        refusalsByRack = new int[goals.racks.count()];
        double setsToSpare = MOST_SETS_PER_NODE - (double) draft.setCount() / goals.nodes;
        mixing = MIXING * Math.max(0, Math.min(1, setsToSpare / FADE));
    }

    /** Returns the best way to fill a lot's vacancy, in whole or in part, if any node that may do so has room. */
    @Nullable
    Trade toFill(Lot lot) {
        begin(MOST_TAKERS);
        for (int place = 0; place < goals.nodes && partnersLeft > 0; place++) {
            int taker = draft.byFullness(place);
            if (draft.room(taker) > 0 && goals.allows(lot.nodes, goals.vacant, taker)) {
                int toCeiling = band.ceiling(taker) - draft.load(taker);
                double bias = EMPTIEST_TAKER * draft.fullness(taker)
                        - (draft.load(taker) < band.enough(taker) ? HUNGRY_TAKER : 0)
                        + (toCeiling > 0 ? 0 : SENDING / 2);
                consider(
                        lot,
                        goals.vacant,
                        taker,
                        new Amount(1, lot.size(), toCeiling > 0 ? toCeiling : draft.room(taker)),
                        bias);
                partnersLeft--;
            }
        }
        return best;
    }

    /**
     * Returns the best way for a node to give, if there is one.
     *
     * @param room how many slots a node may take
     */
    @Nullable
    Trade toRelieve(int giver, Amount amount, IntUnaryOperator room) {
        begin(MOST_TAKERS);
        for (int place = 0; place < goals.nodes && partnersLeft > 0; place++) {
            int taker = draft.byFullness(place);
            int most = Math.min(amount.most(), room.applyAsInt(taker));
            if (most > 0 && isWorthAsking(taker)) {
                tally(taker, considerLots(giver, taker, new Amount(amount.least(), amount.wanted(), most), most, 0));
            }
        }
        return best;
    }

    /** Returns the best way for a node to take from one above its quota, sending at most {@code allowance} copies. */
    @Nullable
    Trade toFeed(int taker, int allowance) {
        begin(MOST_GIVERS);
        for (int place = goals.nodes - 1; place >= 0 && partnersLeft > 0; place--) {
            int giver = draft.byFullness(place);
            if (draft.surplus(giver) > 0 && isWorthAsking(giver)) {
                int wanted = Math.min(draft.load(giver) - band.aim(giver), -draft.surplus(taker));
                int most = Math.min(draft.load(giver) - band.floor(giver), band.ceiling(taker) - draft.load(taker));
                double bias = -(goals.isSmall() ? 1 : FULLEST_GIVER) * draft.fullness(giver);
                tally(giver, considerLots(giver, taker, new Amount(1, wanted, most), allowance, bias));
            }
        }
        return best;
    }

    private void begin(int partners) {
        best = null;
        partnersLeft = bulk ? PARTNERS_IN_BULK : partners;
        Arrays.fill(refusalsByRack, 0);
    }

    private boolean isWorthAsking(int partner) {
        return refusalsByRack[goals.racks.of(partner)] < MOST_REFUSALS;
    }

    private void tally(int partner, boolean canTrade) {
        if (canTrade) {
            partnersLeft--;
        } else {
            refusalsByRack[goals.racks.of(partner)]++;
        }
    }

    private boolean considerLots(int giver, int taker, Amount amount, int allowance, double bias) {
        Amount ifSent = new Amount(amount.least(), amount.wanted(), Math.min(amount.most(), allowance));
        boolean any = false;
        List<Lot> lots = draft.lotsOf(giver);
        for (int i = 0; i < Math.min(lots.size(), MOST_LOTS); i++) {
            Lot lot = lots.get(i);
            Amount affordable = lot.cost(giver, taker) > 0 ? ifSent : amount;
            if (affordable.most() > 0 && goals.allows(lot.nodes, giver, taker)) {
                consider(lot, giver, taker, affordable, bias);
                any = true;
            }
        }
        return any;
    }

    private void consider(Lot lot, int giver, int taker, Amount amount, double bias) {
        int joined = draft.sizeOfSet(lot.setAfter(giver, taker));
        int largest = goals.copies == 1 ? SlotTable.SLOTS : Math.max(4, (int) (LARGEST_SET * goals.due[taker]));
        int most = Math.min(amount.most(), joined < largest ? largest - joined : largest / 2);
        int count = lot.size() <= most ? lot.size() : Math.min(amount.wanted(), most);

        double score = bias + SENDING * lot.cost(giver, taker);
        score += joined >= largest ? 1 + (double) joined / largest : joined == 0 ? 1 : 0;
        score -= draft.sizeOfSet(lot.set) == count ? 1 : 0;
        score -= PROGRESS * Math.min(1, (double) count / amount.wanted()) - (count < amount.least() ? PROGRESS / 2 : 0);
        score += count < lot.size() ? CUT : 0;
        score += mixing * draft.mixing.harm(lot.nodes, giver, taker, count);
        if (joined == 0 && giver != goals.vacant && goals.copies > 1 && !goals.isSmall() && !bulk) {
            score -= KINSHIP * kinship(lot, giver);
        }
        if (best == null || score < bestScore) {
            int least = Math.min(count, Math.max(amount.least(), (count + 1) / 2));
            best = new Trade(lot, giver, taker, new Amount(least, count, most));
            bestScore = score;
        }
    }

    // Sets that differ from a lot's only in the giver can all give to the one new set. The fuller their nodes, the more
    // likely they will.
    private double kinship(Lot lot, int giver) {
        long staying = lot.set - Lot.mark(giver);
        double kinship = 0;
        for (Lot other : draft.lotsOf(lot.nodes[lot.nodes[0] == giver ? 1 : 0])) {
            for (int node : other.nodes) {
                if (node != giver && node != goals.vacant && other.set - Lot.mark(node) == staying) {
                    kinship += draft.room(node) < 0 ? 2 : draft.surplus(node) > 0 ? 1 : 0.3;
                }
            }
        }
        return kinship;
    }
}
