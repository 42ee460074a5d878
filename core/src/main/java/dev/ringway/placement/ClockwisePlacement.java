package dev.ringway.placement;

import dev.ringway.hash.KeyHash;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A placement that cuts the circle into ranges, gives each an owner, and finds further replicas in the ranges that
 * follow. The base of every ring, Ringway's or another system's.
 */
public abstract class ClockwisePlacement extends Placement {
    private static final int MOST_TABLED_REPLICAS = 16;
    private static final long MOST_TABLE_ENTRIES = 1L << 27;

    private final Ranges ranges;

    // By count of replicas, built on first use. A walk to a rack with few points could pass most of the ring.
    private final AtomicReferenceArray<char @Nullable []> replicaTables =
            new AtomicReferenceArray<>(MOST_TABLED_REPLICAS + 1);

    protected ClockwisePlacement(Topology topology, KeyHash keyHash, Scheme scheme, Ranges ranges) {
        super(topology, keyHash, scheme);
        this.ranges = ranges;
    }

    /** Returns the index of a range's owner. */
    protected abstract int ownerOfRange(int range);

    @Override
    public Optional<Ranges> ranges() {
        return Optional.of(ranges);
    }

    /** Returns the cuts that decide ownership, even where keys do not cover them evenly. */
    public final Ranges cuts() {
        return ranges;
    }

    @Override
    public long tableBytes() {
        return ranges instanceof Points points ? points.bytes() : super.tableBytes();
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        return walk(ranges.at(position), taker);
    }

    private boolean walk(int first, IntPredicate taker) {
        int range = first;
        do {
            if (taker.test(ownerOfRange(range))) {
                return true;
            }
            range = range + 1 == ranges.count() ? 0 : range + 1;
        } while (range != first);
        return false;
    }

    @Override
    protected void findReplicas(long position, int[] into) {
        int count = into.length;
        if (!isTabled(count)) {
            super.findReplicas(position, into);
            return;
        }
        char[] table = replicaTable(count);
        int start = ranges.at(position) * count;
        for (int i = 0; i < count; i++) {
            into[i] = table[start + i];
        }
    }

    // A view of the table's row, as copying the nodes out would cost more than the lookup.
    @Override
    List<Node> findReplicas(long position, int count) {
        return count > 1 && isTabled(count)
                ? new Row(topology(), replicaTable(count), ranges.at(position) * count, count)
                : super.findReplicas(position, count);
    }

    private boolean isTabled(int count) {
        return count <= MOST_TABLED_REPLICAS && (long) count * ranges.count() <= MOST_TABLE_ENTRIES;
    }

    private char[] replicaTable(int count) {
        char[] table = replicaTables.get(count);
        return table != null ? table : buildReplicaTable(count);
    }

    // Goes anticlockwise, as each range's replicas follow from its owner and the next range's replicas.
    private synchronized char[] buildReplicaTable(int count) {
        char[] table = replicaTables.get(count);
        if (table != null) {
            return table;
        }
        table = new char[count * ranges.count()];
        ReplicaPicker picker = replicaPicker(count);
        walk(0, picker);
        int[] replicas = new int[count];
        for (int range = ranges.count() - 1; range >= 0; range--) {
            picker.offerFirst(ownerOfRange(range), replicas);
            picker.copyInRank(replicas);
            for (int i = 0; i < count; i++) {
                table[range * count + i] = (char) replicas[i];
            }
        }
        replicaTables.set(count, table);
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
