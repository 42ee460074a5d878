package dev.ringway.plan;

import dev.ringway.plan.Chains.Reach;
import java.util.List;

/**
 * Chooses each slot's first replica. This is a table of one copy in which only the slot's replicas may take it, and
 * each lot is one run. Cluster clients are sent every run of one owner, so those are kept few.
 */
final class Owners {
    private static final double FLOOR = 0.9;

    /** How even the owners are made. */
    enum Effort {
        /** No node is above its cap. */
        CAPS,
        /** Nor is one far below its share. */
        CAPS_AND_FLOORS,
        /** Every node has its quota, if the replica sets allow it. */
        EXACT
    }

    private final Goals goals;
    private final Draft draft;
    private final Chains chains;

    private Owners(Goals goals) {
        this.goals = goals;
        draft = new Draft(goals);
        chains = new Chains(draft);
    }

    /** Returns each slot's owner, as an array that the slots of a run share. A run with no owner yet is vacant. */
    static int[][] choose(Goals goals, List<Lot> runs, Effort effort) {
        Owners owners = new Owners(goals);
        runs.forEach(owners.draft::add);
        owners.adoptOrphans();
        for (int node = 0; node < goals.nodes; node++) {
            owners.relieve(node, effort == Effort.EXACT);
        }
        for (int node = 0; node < goals.nodes && effort != Effort.CAPS; node++) {
            owners.raise(node);
        }
        return owners.draft.rows();
    }

    private void adoptOrphans() {
        List<Lot> orphans = draft.lotsOf(goals.vacant);
        while (!orphans.isEmpty()) {
            Lot run = orphans.get(0);
            int best = run.stocked[0];
            for (int node : run.stocked) {
                best = appeal(run, node) > appeal(run, best) ? node : best;
            }
            draft.pass(run, goals.vacant, best, run.size());
        }
    }

    private double appeal(Lot run, int node) {
        return (run.size() <= draft.room(node) ? touches(run, node) : 0) - draft.fullness(node);
    }

    // Counts runs of one owner, and half for a cut that only splits a run of one replica set.
    private double runsAdded(Lot run, int giver, int taker, boolean whole) {
        if (whole) {
            return touches(run, giver) - touches(run, taker);
        }
        return touches(run, taker) > 0 ? 0 : Math.max(1, touches(run, giver)) + 0.5;
    }

    /** Returns at how many of its ends a run meets slots that a node owns. */
    private int touches(Lot run, int node) {
        return (draft.hasSet(run.slots[0] - 1, Lot.mark(node)) ? 1 : 0)
                + (draft.hasSet(run.slots[run.size() - 1] + 1, Lot.mark(node)) ? 1 : 0);
    }

    private int floor(int node) {
        return Math.max(1, (int) (FLOOR * goals.due[node]));
    }

    private void relieve(int node, boolean exact) {
        boolean possible = exact;
        while (possible && draft.surplus(node) > 0) {
            possible = trade(node, goals.quota, goals.quota[node])
                    || chains.push(node, draft.surplus(node), taker -> -draft.surplus(taker), Reach.STOCKED);
        }
        while (draft.room(node) < 0) {
            if (!trade(node, goals.cap, floor(node))
                    && !chains.push(node, draft.surplus(node), draft::room, Reach.STOCKED)) {
                // These nodes hold every copy of more slots than they may own, so one of them must own more.
                int least = node;
                for (int other : chains.reached()) {
                    least = capRaised(other) < capRaised(least) ? other : least;
                }
                goals.cap[least]++;
            }
        }
    }

    private double capRaised(int node) {
        return (goals.cap[node] + 1) / goals.due[node];
    }

    private void raise(int node) {
        boolean possible = true;
        while (possible && draft.load(node) < floor(node)) {
            possible = chains.pull(node, -draft.surplus(node), draft::surplus, Reach.STOCKED)
                    || (draft.load(node) == 0 && chains.pull(node, 1, other -> draft.load(other) - 1, Reach.STOCKED));
        }
    }

    /**
     * Passes the run, or the end of one, that leaves the fewest runs. Returns false if no replica has room.
     *
     * @param limits the most that each node may own
     * @param floor the least that the giver must keep
     */
    private boolean trade(int giver, int[] limits, int floor) {
        Lot bestRun = null;
        int bestTaker = 0;
        int bestCount = 0;
        double best = Double.MAX_VALUE;
        for (Lot run : draft.lotsOf(giver)) {
            for (int taker : run.stocked) {
                int most = Math.min(limits[taker] - draft.load(taker), draft.load(giver) - floor);
                if (most <= 0) {
                    continue;
                }
                boolean whole = run.size() <= most;
                int count =
                        whole ? run.size() : Math.min(most, Math.max(draft.surplus(giver), -draft.surplus(taker) / 2));
                double progress = Math.min(1, (double) count / (draft.load(giver) - limits[giver]));
                double score = runsAdded(run, giver, taker, whole) - progress + draft.fullness(taker);
                if (score < best) {
                    best = score;
                    bestRun = run;
                    bestTaker = taker;
                    bestCount = count;
                }
            }
        }
        if (bestRun != null) {
            draft.pass(bestRun, giver, bestTaker, bestCount);
        }
        return bestRun != null;
    }
}
