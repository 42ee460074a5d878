package dev.ringway.plan;

import dev.ringway.plan.Chains.Reach;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings a draft within its goals: fills vacancies, relieves nodes above their caps, and feeds those far below. */
final class Trades {
    private static final int FEW_NODES = 20;
    private static final int MOST_CANDIDATES = 256;
    private static final double DEPTH = 0.975;
    private static final double FLOOR = 0.955;
    private static final double LARGEST_SET = 1.0 / 6;
    private static final double GAIN = 0.7;
    private static final double KIN = 0.3;
    private static final double FULL = 20;
    private static final double CUT = 0.5;

    private final Succession succession;
    private final Draft draft;
    private final Goals goals;
    private final Chains chains;
    private final boolean generous;
    private final boolean loose;
    private int budget;

    private record Trade(Lot lot, int giver, int taker, Amount amount, double score) {}

    private Trades(Succession succession, boolean generous) {
        this.succession = succession;
        this.generous = generous;
        draft = succession.draft();
        goals = draft.goals;
        chains = new Chains(draft);
        loose = goals.nodes > FEW_NODES;
        budget = succession.keepsShares() && draft.load(goals.vacant) == 0 ? 0 : succession.budget();
    }

    static Draft settle(Succession succession, boolean generous) {
        Trades trades = new Trades(succession, generous);
        trades.fillVacancies();
        trades.relieve();
        trades.feed();
        return trades.draft;
    }

    private int content(int node) {
        boolean grew = goals.due[node] > 1.1 * succession.dueBefore(node);
        return loose
                ? Math.max(1, Math.min(goals.quota[node], (int) ((grew ? 0.99 : FLOOR) * goals.due[node])))
                : goals.quota[node];
    }

    private int floor(int node) {
        return loose ? Math.min(goals.quota[node], (int) Math.ceil(FLOOR * goals.due[node])) : goals.quota[node];
    }

    private boolean isHungry(int node) {
        return draft.load(node) < content(node);
    }

    private int surplus(int node) {
        return draft.load(node) - goals.quota[node];
    }

    private int[] emptiestFirst() {
        long[] keys = new long[goals.nodes];
        Arrays.setAll(keys, node -> ((long) Float.floatToIntBits((float) draft.fullness(node)) << 32) | node);
        Arrays.sort(keys);
        int[] order = new int[keys.length];
        Arrays.setAll(order, i -> (int) keys[i]);
        return order;
    }

    private void fillVacancies() {
        List<Lot> vacancies = draft.lotsOf(goals.vacant);
        vacancies.sort(Comparator.comparingInt(Lot::size));
        int[] order = emptiestFirst();
        while (!vacancies.isEmpty()) {
            Lot lot = vacancies.get(vacancies.size() - 1);
            Trade best = null;
            int seen = 0;
            for (int taker : order) {
                if (draft.room(taker) > 0 && goals.allows(lot.nodes, goals.vacant, taker)) {
                    int most = loose || surplus(taker) >= 0 ? draft.room(taker) : -surplus(taker);
                    Trade trade = offer(lot, goals.vacant, taker, 1, most, most);
                    double score = trade.score
                            + (isHungry(taker) ? -2 : 0)
                            + draft.fullness(taker)
                            - GAIN * trade.amount.wanted() / lot.size()
                            + GAIN * trade.amount.wanted() / most;
                    best = better(best, new Trade(lot, goals.vacant, taker, trade.amount, score));
                    if (++seen == MOST_CANDIDATES) {
                        break;
                    }
                }
            }
            if (best != null) {
                make(best);
            } else {
                force(goals.vacant);
            }
        }
    }

    private void force(int giver) {
        if (!chains.pass(new int[] {giver}, node -> -draft.room(node), draft::room, Reach.ANY)) {
            throw new IllegalStateException("no chain of moves leads to a node with room");
        }
    }

    private void relieve() {
        int[] order = emptiestFirst();
        for (int giver : order) {
            boolean possible = true;
            while (possible && draft.room(giver) < 0) {
                possible = chains.pass(new int[] {giver}, node -> -draft.room(node), draft::room, Reach.FREE);
            }
        }
        int hunger = 0;
        int excess = 0;
        double crowd = 0;
        for (int node : order) {
            hunger += isHungry(node) ? -surplus(node) : 0;
            excess += Math.max(0, -draft.room(node));
            crowd += draft.room(node) < 0 ? goals.due[node] : 0;
        }
        int[] hungry = Arrays.stream(order).filter(this::isHungry).toArray();
        for (int i = order.length - 1; i >= 0; i--) {
            int giver = order[i];
            if (draft.room(giver) >= 0) {
                continue;
            }
            int extra = generous ? Math.max(0, Math.min(hunger, budget - draft.moved()) - excess) : 0;
            int start = draft.load(giver);
            int cap = goals.cap[giver];
            int aim = Math.max(
                    cap - (int) Math.round(extra * goals.due[giver] / crowd),
                    loose ? Math.min(cap, (int) Math.ceil(DEPTH * goals.due[giver])) : goals.quota[giver]);
            aim = Math.max(aim, cap - extra);
            int lowest = loose ? Math.min(aim, Math.max(cap - extra, floor(giver))) : aim;
            excess -= start - cap;
            crowd -= goals.due[giver];
            while (draft.load(giver) > (loose ? cap : aim)) {
                int load = draft.load(giver);
                Trade best = bestFrom(giver, hungry, Math.max(1, load - cap), load - aim, load - lowest, !loose);
                if (best == null && load <= cap) {
                    break;
                }
                best = best != null ? best : bestFrom(giver, order, load - cap, load - cap, load - cap, false);
                if (best != null) {
                    make(best);
                } else {
                    force(giver);
                }
            }
            hunger -= start - draft.load(giver);
        }
    }

    private @Nullable Trade bestFrom(int giver, int[] takers, int least, int wanted, int most, boolean toQuota) {
        Trade best = null;
        for (Lot lot : draft.lotsOf(giver)) {
            int seen = 0;
            for (int i = 0; i < takers.length && seen < MOST_CANDIDATES; i++) {
                int taker = takers[i];
                int room = toQuota ? -surplus(taker) : draft.room(taker);
                if (room > 0 && goals.allows(lot.nodes, giver, taker)) {
                    best = better(best, offer(lot, giver, taker, least, wanted, Math.min(most, room)));
                    seen++;
                }
            }
        }
        return best;
    }

    private void feed() {
        int[] order = emptiestFirst();
        for (int taker : order) {
            while (isHungry(taker)) {
                int allowance = Math.max(budget - draft.moved(), draft.load(taker) == 0 ? 1 : 0);
                Trade best = null;
                int seen = 0;
                for (int i = order.length - 1; i >= 0 && seen < MOST_CANDIDATES; i--) {
                    int giver = order[i];
                    if (surplus(giver) <= 0) {
                        continue;
                    }
                    int wanted = loose
                            ? draft.load(giver)
                                    - Math.min(goals.quota[giver], (int) Math.ceil(DEPTH * goals.due[giver]))
                            : surplus(giver);
                    int spare = Math.min(draft.load(giver) - floor(giver), loose ? draft.room(taker) : -surplus(taker));
                    boolean any = false;
                    for (Lot lot : draft.lotsOf(giver)) {
                        int most = lot.cost(giver, taker) > 0 ? Math.min(spare, allowance) : spare;
                        if (most > 0 && goals.allows(lot.nodes, giver, taker)) {
                            Trade trade = offer(lot, giver, taker, 1, Math.min(wanted, -surplus(taker)), most);
                            best = better(
                                    best,
                                    new Trade(
                                            lot,
                                            giver,
                                            taker,
                                            trade.amount,
                                            trade.score - (loose ? FULL : 1) * draft.fullness(giver)));
                            any = true;
                        }
                    }
                    seen += any ? 1 : 0;
                }
                if (best != null && best.lot.cost(best.giver, taker) <= 0) {
                    make(best);
                    continue;
                }
                int[] sources = IntStream.range(0, goals.nodes)
                        .filter(node -> surplus(node) > 0)
                        .toArray();
                if ((best == null || !loose)
                        && chains.pass(
                                sources,
                                this::surplus,
                                node -> node == taker ? -surplus(node) : 0,
                                draft.load(taker) == 0 && best == null ? Reach.ANY : Reach.FREE)) {
                    continue;
                }
                if (best == null) {
                    break;
                }
                make(best);
            }
        }
    }

    private Trade offer(Lot lot, int giver, int taker, int least, int wanted, int most) {
        int joined = draft.sizeOfSet(lot.setAfter(giver, taker));
        int largest = goals.copies == 1 ? SlotTable.SLOTS : Math.max(4, (int) (LARGEST_SET * goals.due[taker]));
        boolean oversize = joined >= largest;
        int limit = Math.min(most, oversize ? largest / 2 : largest - joined);
        boolean whole = lot.size() <= limit;
        int count = whole ? lot.size() : Math.min(wanted, limit);
        boolean ends = whole && draft.sizeOfSet(lot.set) == count;
        double score = 100.0 * lot.cost(giver, taker)
                + (oversize ? 1.0 + (double) joined / largest : joined == 0 ? 1 : 0)
                - (ends ? 1 : 0)
                - GAIN * Math.min(1.0, (double) count / wanted);
        if (count < least) {
            score += 0.3;
        }
        if (joined == 0 && giver != goals.vacant && loose) {
            score -= KIN * kin(lot, giver);
        }
        if (!loose) {
            score -= 0.2 * lot.size() / goals.due[taker];
        }
        return new Trade(
                lot,
                giver,
                taker,
                new Amount(
                        Math.min(count, Math.max(least, (int) Math.ceil(count * CUT))),
                        count,
                        Math.min(limit, lot.size())),
                score);
    }

    private double kin(Lot lot, int giver) {
        if (goals.copies == 1) {
            return 0;
        }
        long core = lot.set - Lot.mark(giver);
        double kin = 0;
        for (Lot other : draft.lotsOf(lot.nodes[lot.nodes[0] == giver ? 1 : 0])) {
            for (int node : other.nodes) {
                if (node != giver && node != goals.vacant && other.set - Lot.mark(node) == core) {
                    kin += draft.room(node) < 0 ? 2 : surplus(node) > 0 ? 1 : 0.3;
                }
            }
        }
        return kin;
    }

    private static Trade better(@Nullable Trade best, Trade other) {
        return best == null || other.score < best.score ? other : best;
    }

    private void make(Trade trade) {
        draft.pass(trade.lot, trade.giver, trade.taker, trade.amount);
    }
}
