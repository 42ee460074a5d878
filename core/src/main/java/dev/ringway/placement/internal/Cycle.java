package dev.ringway.placement.internal;

import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cells in a circle, each with an owner: a ring's points, a table's entries or a list of nodes. A cell's candidates are
 * the owners from there on. Thread-safe.
 */
public final class Cycle {
    private static final int MOST_TABLED_REPLICAS = 16;
    private static final long MOST_TABLE_ENTRIES = 1L << 27;

    private final Topology topology;
    private final int cells;
    private final IntUnaryOperator ownerOfCell;
    private final IntFunction<ReplicaPicker> pickers;
    // By count of replicas, built on first use. A walk to the next rack could pass most of the circle.
    private final AtomicReferenceArray<char @Nullable []> tables = new AtomicReferenceArray<>(MOST_TABLED_REPLICAS + 1);

    /** Makes a cycle whose replicas spread over racks by Ringway's rule. */
    public Cycle(Topology topology, int cells, IntUnaryOperator ownerOfCell) {
        this(topology, cells, ownerOfCell, count -> ReplicaPicker.acrossRacks(topology.racks(), count));
    }

    /** {@code pickers} gives a new picker for a count of replicas. */
    public Cycle(Topology topology, int cells, IntUnaryOperator ownerOfCell, IntFunction<ReplicaPicker> pickers) {
        this.topology = topology;
        this.cells = cells;
        this.ownerOfCell = ownerOfCell;
        this.pickers = pickers;
    }

    /** Offers each cell's owner, once round from {@code first}, and returns whether one was taken. */
    public boolean offerCandidates(int first, IntPredicate taker) {
        int cell = first;
        do {
            if (taker.test(ownerOfCell.applyAsInt(cell))) {
                return true;
            }
            cell = cell + 1 == cells ? 0 : cell + 1;
        } while (cell != first);
        return false;
    }

    /** Fills {@code into} with the indexes of that many of a cell's replicas. */
    public void findReplicas(int cell, int[] into) {
        int count = into.length;
        if (isTabled(count)) {
            char[] table = table(count);
            for (int rank = 0; rank < count; rank++) {
                into[rank] = table[cell * count + rank];
            }
        } else {
            ReplicaPicker picker = pickers.apply(count);
            offerCandidates(cell, picker);
            picker.copyInRank(into);
        }
    }

    /** Returns whether {@link #row} takes this count. */
    public boolean isTabled(int count) {
        return count > 1 && count <= MOST_TABLED_REPLICAS && (long) count * cells <= MOST_TABLE_ENTRIES;
    }

    /** Returns a cell's replicas as a view of the table, as copying the nodes out would cost more than the lookup. */
    public List<Node> row(int cell, int count) {
        return new Row(topology, table(count), cell * count, count);
    }

    private char[] table(int count) {
        char[] table = tables.get(count);
        return table != null ? table : buildTable(count);
    }

    // Goes backwards, as each cell's replicas follow from its owner and the next cell's replicas.
    private synchronized char[] buildTable(int count) {
        char[] table = tables.get(count);
        if (table != null) {
            return table;
        }
        table = new char[count * cells];
        ReplicaPicker picker = pickers.apply(count);
        offerCandidates(0, picker);
        int[] replicas = new int[count];
        for (int cell = cells - 1; cell >= 0; cell--) {
            picker.offerFirst(ownerOfCell.applyAsInt(cell), replicas);
            picker.copyInRank(replicas);
            for (int rank = 0; rank < count; rank++) {
                table[cell * count + rank] = (char) replicas[rank];
            }
        }
        tables.set(count, table);
        return table;
    }

    private static final class Row extends AbstractList<Node> implements RandomAccess {
        private final Topology topology;
        private final char[] table;
        private final int start;
        private final int size;

        Row(Topology topology, char[] table, int start, int size) {
            this.topology = topology;
            this.table = table;
            this.start = start;
            this.size = size;
        }

        @Override
        public Node get(int rank) {
            return topology.node(table[start + Objects.checkIndex(rank, size)]);
        }

        @Override
        public int size() {
            return size;
        }
    }
}
