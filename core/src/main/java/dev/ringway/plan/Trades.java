package dev.ringway.plan;

import dev.ringway.plan.Chains.Reach;
import dev.ringway.plan.Market.Trade;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which copies move. It fills vacancies and relieves nodes above their caps, whatever that costs, and then
 * feeds nodes that are far below their shares while the budget lasts. {@link Market} picks each trade, and {@link
 * Chains} step in where there is none.
 */
final class Trades {
    // A change that moves more than this many average nodes' worth of data is searched less thoroughly.
    private static final int BULK_NODES = 12;

    private final Draft draft;
    private final Goals goals;
    private final Band band;
    private final Market market;
    private final Chains chains;
    private final int budget;

    private Trades(Succession succession) {
        draft = succession.draft();
        goals = draft.goals;
        band = new Band(succession);
        chains = new Chains(draft);
        // Like for like moves nothing else, even where that would improve the table.
        budget = succession.isLikeForLike() ? 0 : succession.budget();
        market = new Market(draft, band, budget > BULK_NODES * SlotTable.SLOTS * goals.copies / goals.nodes);
    }

    /** With {@code deep}, a node that must give gives more than it must, so that later changes can leave it alone. */
    static Draft settle(Succession succession, boolean deep) {
        Trades trades = new Trades(succession);
        trades.fillVacancies();
        trades.redirect();
        trades.relieve(deep);
        trades.feed();
        return trades.draft;
    }

    private void fillVacancies() {
        List<Lot> vacancies = draft.lotsOf(goals.vacant);
        vacancies.sort(Comparator.comparingInt(Lot::size));
        while (!vacancies.isEmpty()) {
            if (!make(market.toFill(vacancies.get(vacancies.size() - 1)))) {
                force(goals.vacant);
            }
        }
    }

    /** Relieves nodes as far as that is free, which it is where they were given copies that others can take. */
    private void redirect() {
        boolean[] stuck = new boolean[goals.nodes];
        for (int giver = 0; giver < goals.nodes; giver++) {
            while (!stuck[giver] && draft.room(giver) < 0) {
                if (!chains.push(giver, -draft.room(giver), draft::room, Reach.FREE)) {
                    for (int node : chains.reached()) {
                        stuck[node] = true;
                    }
                }
            }
        }
    }

    private void relieve(boolean deep) {
        int[] givers = new int[goals.nodes];
        boolean[] hungry = new boolean[goals.nodes];
        int count = 0;
        int hunger = 0;
        int excess = 0;
        double dueOfGivers = 0;
        for (int place = goals.nodes - 1; place >= 0; place--) {
            int node = draft.byFullness(place);
            hungry[node] = isHungry(node);
            hunger -= hungry[node] ? draft.surplus(node) : 0;
            if (draft.room(node) < 0) {
                givers[count++] = node;
                excess -= draft.room(node);
                dueOfGivers += goals.due[node];
            }
        }
        for (int i = 0; i < count; i++) {
            int giver = givers[i];
            int load = draft.load(giver);
            // What the hungry can take, and the budget can pay, beyond what all the givers must give.
            int extra = deep ? Math.max(0, Math.min(hunger, budget - draft.moved()) - excess) : 0;
            int part = (int) Math.min(extra, Math.round(extra * goals.due[giver] / dueOfGivers));
            int aim = Math.max(band.aim(giver), goals.cap[giver] - part);
            int floor = goals.isSmall() ? aim : Math.max(band.floor(giver), goals.cap[giver] - extra);
            relieve(giver, aim, floor, hungry);
            hunger -= load - draft.load(giver);
            excess -= load - goals.cap[giver];
            dueOfGivers -= goals.due[giver];
        }
    }

    private void relieve(int giver, int aim, int floor, boolean[] hungry) {
        while (draft.load(giver) > Math.max(aim, band.ceiling(giver))) {
            int excess = -draft.room(giver);
            Amount amount = new Amount(Math.max(1, excess), draft.load(giver) - aim, draft.load(giver) - floor);
            if (make(market.toRelieve(
                    giver, amount, node -> hungry[node] ? band.ceiling(node) - draft.load(node) : 0))) {
                continue;
            }
            if (excess <= 0) {
                return;
            }
            if (!make(market.toRelieve(giver, new Amount(excess, excess, excess), draft::room))) {
                force(giver);
            }
        }
    }

    private void feed() {
        int[] takers = new int[goals.nodes];
        for (int place = 0; place < takers.length; place++) {
            takers[place] = draft.byFullness(place);
        }
        for (int taker : takers) {
            boolean fed = true;
            while (fed && isHungry(taker)) {
                boolean empty = draft.load(taker) == 0;
                Trade trade = market.toFeed(taker, Math.max(budget - draft.moved(), empty ? 1 : 0));
                boolean free = trade != null && trade.lot().cost(trade.giver(), taker) <= 0;
                fed = (!free
                                && goals.isSmall()
                                && chains.pull(taker, -draft.surplus(taker), draft::surplus, Reach.FREE))
                        || make(trade)
                        || (empty && chains.pull(taker, 1, draft::surplus, Reach.ANY));
            }
        }
    }

    private boolean isHungry(int node) {
        return draft.load(node) < band.enough(node);
    }

    private boolean make(@Nullable Trade trade) {
        if (trade != null) {
            draft.pass(trade.lot(), trade.giver(), trade.taker(), trade.amount());
        }
        return trade != null;
    }

    // The caps are at least the quotas, and some table has those, so there is always a chain.
    private void force(int giver) {
        if (!chains.push(giver, -draft.room(giver), draft::room, Reach.ANY)) {
            throw new IllegalStateException("no chain of moves leads to a node with room");
        }
    }
}
