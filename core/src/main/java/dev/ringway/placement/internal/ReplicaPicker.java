package dev.ringway.placement.internal;

import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Racks;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Chooses a key's replicas from candidates that are offered in order of preference. For one thread. */
public final class ReplicaPicker implements IntPredicate {
    private final IntUnaryOperator rackOf;
    private final Rule rule;

    // The replicas so far, in the order offered, and how many of the same rack came before each.
    private final int[] taken;
    private final int[] rounds;
    private int size;
    private int sparesLeft;

    // A small hash table that counts takings by node and by rack. Arrays by index would cost O(nodes) a lookup.
    private final int[] counterIds;
    private final int[] counters;

    /**
     * How copies spread over racks.
     *
     * @param count how many replicas to pick
     * @param level how many copies any rack may take
     * @param spares how many copies above the level there are, for the racks that come first
     * @param ceiling the most copies that a rack may take, spares included
     * @param racksFirst whether each rack's first copy ranks before any rack's second, and so on
     */
    public record Rule(int count, int level, int spares, int ceiling, boolean racksFirst) {}

    /** Starts a pick by {@code rule}, where {@code rackOf} gives a number from 0 for the rack of a node's index. */
    public ReplicaPicker(IntUnaryOperator rackOf, Rule rule) {
        this.rackOf = rackOf;
        this.rule = rule;
        taken = new int[rule.count()];
        rounds = new int[rule.count()];
        counterIds = new int[Integer.highestOneBit(rule.count()) * 8];
        counters = new int[counterIds.length];
        sparesLeft = rule.spares();
    }

    /** Ringway's rule: each next replica is the first candidate from a rack that holds the fewest so far. */
    public static ReplicaPicker acrossRacks(Racks racks, int count) {
        int level = racks.level(count);
        return new ReplicaPicker(racks::of, new Rule(count, level, count - racks.heldAt(level), level + 1, true));
    }

    /** Considers a node's index, and returns whether the replicas are now complete. */
    @Override
    public boolean test(int node) {
        if (!wouldTake(node)) {
            return size == taken.length;
        }
        int held = counters[counter(rackId(node))];
        sparesLeft -= held >= rule.level() ? 1 : 0;
        increment(nodeId(node));
        increment(rackId(node));
        rounds[size] = rule.racksFirst() ? held : 0;
        taken[size++] = node;
        return size == taken.length;
    }

    /** Returns whether it would take the node now. One that it would not, it never will. */
    public boolean wouldTake(int node) {
        int held = counters[counter(rackId(node))];
        boolean rackHasRoom = held < rule.ceiling() && (held < rule.level() || sparesLeft > 0);
        return size < taken.length && rackHasRoom && counters[counter(nodeId(node))] == 0;
    }

    // Nodes count under positive ids and racks under negative ones. 0 marks a free counter.
    private static int nodeId(int node) {
        return node + 1;
    }

    private int rackId(int node) {
        return -1 - rackOf.applyAsInt(node);
    }

    /** Copies out the replicas in their final order. */
    public void copyInRank(int[] into) {
        if (size < taken.length) {
            throw new PlacementException("only " + size + " nodes can hold a key, not " + taken.length);
        }
        for (int round = 0, copied = 0; copied < size; round++) {
            for (int i = 0; i < size; i++) {
                if (rounds[i] == round) {
                    into[copied++] = taken[i];
                }
            }
        }
    }

    /**
     * Picks again as if {@code node} had been offered before all others. It can only push a replica out, never let in
     * one that was passed over, so those taken so far are all the other candidates that matter.
     */
    void offerFirst(int node, int[] scratch) {
        int known = size;
        System.arraycopy(taken, 0, scratch, 0, known);
        size = 0;
        sparesLeft = rule.spares();
        Arrays.fill(counterIds, 0);
        Arrays.fill(counters, 0);
        boolean complete = test(node);
        for (int i = 0; i < known && !complete; i++) {
            complete = test(scratch[i]);
        }
    }

    private void increment(int id) {
        int counter = counter(id);
        counterIds[counter] = id;
        counters[counter]++;
    }

    private int counter(int id) {
        int mask = counterIds.length - 1;
        int counter = (id * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask);
        while (counterIds[counter] != 0 && counterIds[counter] != id) {
            counter = (counter + 1) & mask;
        }
        return counter;
    }
}
