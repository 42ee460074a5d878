package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import dev.ringway.hash.SplitMix;
import dev.ringway.placement.internal.ClockwisePlacement;
import dev.ringway.placement.internal.Cycle;
import dev.ringway.placement.internal.EqualRanges;
import dev.ringway.placement.internal.Requirements;
import dev.ringway.placement.internal.SchemeOptions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/** A table that the nodes fill in turns, each taking the first free entry in its own order of preference. */
final class Maglev extends ClockwisePlacement {
    static final int MAX_TABLE_SIZE = 10_000_019;
    private static final char FREE = Character.MAX_VALUE;
    private static final int ADVISED_ENTRIES_PER_NODE = 50;

    private final EqualRanges entries;
    private final char[] table;

    Maglev(Topology topology, KeyHash hash, int size) {
        this(topology, hash, new EqualRanges(size), fill(topology, hash.withoutHashTags(), size));
    }

    private Maglev(Topology topology, KeyHash hash, EqualRanges entries, char[] table) {
        super(
                topology,
                hash,
                SchemeOptions.describe("maglev", hash).with("table_size", table.length),
                entries,
                new Cycle(topology, table.length, entry -> table[entry]));
        this.entries = entries;
        this.table = table;
    }

    private static char[] fill(Topology topology, KeyHash hash, int size) {
        Requirements.noTokens("maglev", topology);
        if (size < topology.activeCount()
                || size > MAX_TABLE_SIZE
                || !BigInteger.valueOf(size).isProbablePrime(64)) {
            throw new PlacementException("maglev's table_size is " + size
                    + "; it must be a prime from the number of nodes to " + MAX_TABLE_SIZE + ", such as 655373");
        }

        PriorityQueue<Claimant> queue = new PriorityQueue<>();
        for (int index : topology.activeByName()) {
            Node node = topology.node(index);
            queue.add(new Claimant(
                    index, queue.size(), node.weight(), hash.hash(node.name().getBytes(UTF_8)), size));
        }
        char[] table = new char[size];
        Arrays.fill(table, FREE);
        for (int filled = 0; filled < size; filled++) {
            Claimant claimant = queue.remove();
            claimant.claim(table);
            queue.add(claimant);
        }
        return table;
    }

    @Override
    public int ownerIndexAt(long position) {
        return table[entries.at(position)];
    }

    @Override
    public Placement with(Topology next) {
        // A table of another size would move nearly every key, so it never grows by itself.
        return new Maglev(next, keyHash(), table.length);
    }

    @Override
    public List<String> warnings() {
        return table.length / topology().activeCount() >= ADVISED_ENTRIES_PER_NODE
                ? List.of()
                : List.of(
                        "Maglev's table has under " + ADVISED_ENTRIES_PER_NODE + " entries a node, which costs balance"
                                + " and moves extra keys. A new cluster should take a larger table_size.");
    }

    /** A node's turn number k comes at time k / weight, so every node has one at the start. */
    private static final class Claimant implements Comparable<Claimant> {
        private final int node;
        private final int rank;
        private final double weight;
        private final int step;
        private int wanted;
        private int turns;
        private double nextTurn;

        Claimant(int node, int rank, double weight, long seed, int size) {
            this.node = node;
            this.rank = rank;
            this.weight = weight;
            wanted = (int) Long.remainderUnsigned(SplitMix.draw(seed, 1), size);
            step = (int) Long.remainderUnsigned(SplitMix.draw(seed, 2), size - 1L) + 1;
        }

        void claim(char[] table) {
            while (table[wanted] != FREE) {
                wanted += step;
                wanted -= wanted >= table.length ? table.length : 0;
            }
            table[wanted] = (char) node;
            turns++;
            nextTurn = turns / weight;
        }

        @Override
        public int compareTo(Claimant other) {
            int byTime = Double.compare(nextTurn, other.nextTurn);
            return byTime != 0 ? byTime : Integer.compare(rank, other.rank);
        }
    }
}
