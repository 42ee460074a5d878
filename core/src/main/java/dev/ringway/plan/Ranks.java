package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.hash.SplitMix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Puts each slot's replicas in order, which moves no data. A replica keeps its rank unless there is a reason. */
final class Ranks {
    private Ranks() {}

    /** Ranks the replicas, and then sorts the slots, which hold nothing yet, so that each owner has one run. */
    static int[][] ofNewTable(Goals goals, int[][] sets) {
        int[][] rows = rank(goals, sets, slot -> new int[0], slot -> true, Owners.Effort.EXACT);
        Arrays.sort(rows, Arrays::compare);
        return rows;
    }

    static int[][] after(Succession succession, int[][] sets) {
        Owners.Effort usual = succession.goals.isSmall() ? Owners.Effort.EXACT : Owners.Effort.CAPS_AND_FLOORS;
        Owners.Effort effort = succession.isLikeForLike() ? Owners.Effort.CAPS : usual;
        return rank(succession.goals, sets, succession::heirsOf, succession::continuesRun, effort);
    }

    private static int[][] rank(
            Goals goals, int[][] sets, IntFunction<int[]> oldOrder, IntPredicate continuesRun, Owners.Effort effort) {
        List<Lot> runs = new ArrayList<>();
        for (int first = 0, slot = 1; slot <= SLOTS; slot++) {
            if (slot == SLOTS || sets[slot] != sets[first] || !continuesRun.test(slot)) {
                int[] old = oldOrder.apply(first);
                int owner = old.length > 0 && Lot.find(sets[first], old[0]) >= 0 ? old[0] : goals.vacant;
                runs.add(new Lot(
                        sets[first],
                        new int[] {owner},
                        IntStream.range(first, slot).toArray()));
                first = slot;
            }
        }
        int[][] owners = Owners.choose(Goals.forOwners(goals.topology), runs, effort);
        int[][] rows = new int[SLOTS][];
        for (int slot = 0; slot < SLOTS; slot++) {
            boolean same = slot > 0 && owners[slot] == owners[slot - 1];
            rows[slot] = same ? rows[slot - 1] : order(goals, sets[slot], owners[slot][0], oldOrder.apply(slot));
        }
        return rows;
    }

    // After the owner, each next replica is from a rack that holds the fewest so far. Newcomers go last, in an order
    // that varies by set, so that no node is always the first to stand in.
    private static int[] order(Goals goals, int[] set, int owner, int[] old) {
        long name = Lot.setOf(set);
        int[] row = new int[set.length];
        Arrays.fill(row, goals.vacant);
        row[0] = owner;
        for (int rank = 1; rank < row.length; rank++) {
            long best = Long.MAX_VALUE;
            int next = owner;
            for (int node : set) {
                long neighbours = 0;
                for (int earlier = 0; earlier < rank; earlier++) {
                    neighbours += goals.racks.of(row[earlier]) == goals.racks.of(node) ? 1 : 0;
                }
                long oldRank = Lot.find(old, node) < 0 ? old.length : Lot.find(old, node);
                long place = (neighbours << 56) | (oldRank << 48) | (SplitMix.draw(name, node) >>> 16);
                if (place < best && Lot.find(row, node) < 0) {
                    best = place;
                    next = node;
                }
            }
            row[rank] = next;
        }
        return row;
    }
}
