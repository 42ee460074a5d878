package dev.ringway.plan;

import dev.ringway.hash.RedisSlots;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.EqualRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Redis Cluster's 16,384 slots, each with an ordered list of replicas. Keys find their slots as in Redis, hash tags
 * included. Immutable and thread-safe. {@link Planner} makes one, and a map stores it.
 */
public final class SlotTable extends Placement {
    public static final int SLOTS = RedisSlots.COUNT;

    /** The most copies of a slot. */
    public static final int MAX_REPLICAS = 16;

    static final String NAME = "slots";

    private static final Ranges RANGES = new EqualRanges(SLOTS);

    private final int copies;
    private final char[] holders;
    // The first column again, so that looking up owners touches only 32 KiB.
    private final char[] owners = new char[SLOTS];

    /** Neighbouring slots that have the same replicas in the same order. */
    public record Run(SlotRange slots, List<Node> replicas) {}

    private SlotTable(Topology topology, int copies, int[] indexes) {
        super(topology, RedisSlots.HASH, Scheme.of(NAME).with("replicas", copies));
        this.copies = copies;
        holders = new char[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            holders[i] = (char) indexes[i];
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            owners[slot] = holders[slot * copies];
        }
    }

    /**
     * Returns exactly the table given, without planning.
     *
     * @param holders indexes into the topology: the replicas of slot 0, owner first, then those of slot 1, and so on
     * @throws PlacementException unless each slot's replicas are distinct, have weight and spread over the racks; it
     *     blames the slot's owner
     */
    public static SlotTable of(Topology topology, int replicas, int[] holders) {
        int[] indexes = holders.clone();
        TableCheck.requireRoom(topology, replicas);
        TableCheck.requireLegal(topology, replicas, indexes);
        return new SlotTable(topology, replicas, indexes);
    }

    /** Returns the slot of a key. */
    public static int slotOf(String key) {
        return RedisSlots.slotAt(RedisSlots.HASH.hash(key));
    }

    public static int slotOf(byte[] key) {
        return RedisSlots.slotAt(RedisSlots.HASH.hash(key));
    }

    public Node ownerOf(int slot) {
        return topology().node(owners[slot]);
    }

    /** Returns all of a slot's replicas, owner first. */
    public List<Node> replicasOf(int slot) {
        return replicasAt(RedisSlots.positionOf(Objects.checkIndex(slot, SLOTS)), copies);
    }

    /** Returns the index in the topology of a slot's replica, where rank 0 is the owner. Allocates nothing. */
    public int replicaIndexOf(int slot, int rank) {
        return holders[Objects.checkIndex(slot, SLOTS) * copies + Objects.checkIndex(rank, copies)];
    }

    /** Returns the whole table in the order of the slots, each run as long as it can be. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        for (int first = 0, slot = 1; slot <= SLOTS; slot++) {
            if (slot == SLOTS || !continuesRun(slot)) {
                runs.add(new Run(new SlotRange(first, slot - 1), replicasOf(first)));
                first = slot;
            }
        }
        return List.copyOf(runs);
    }

    /** Returns the slots whose first replica is the node with that name, in order; none if there is no such node. */
    public List<SlotRange> slotsOwnedBy(String name) {
        int node = topology().indexOf(name);
        return rangesWhere(slot -> owners[slot] == node);
    }

    /** Returns the slots of which the node with that name has a copy, in order; none if there is no such node. */
    public List<SlotRange> slotsHeldBy(String name) {
        int node = topology().indexOf(name);
        return rangesWhere(slot -> holds(node, slot));
    }

    /** Returns the planner's next table. {@link Planner#plan} gives the moves too. */
    @Override
    public SlotTable with(Topology next) {
        return Planner.next(this, next, copies);
    }

    @Override
    public boolean dependsOnHistory() {
        return true;
    }

    @Override
    public int defaultReplicas() {
        return copies;
    }

    @Override
    public int maxReplicas() {
        return copies;
    }

    @Override
    public Optional<Ranges> ranges() {
        return Optional.of(RANGES);
    }

    @Override
    public List<String> warnings() {
        return TableCheck.shortfalls(this);
    }

    @Override
    public int ownerIndexAt(long position) {
        return owners[RedisSlots.slotAt(position)];
    }

    @Override
    public void ownerIndexesAt(long[] positions, int[] into, int count) {
        Objects.checkFromIndexSize(0, count, Math.min(positions.length, into.length));
        char[] table = owners;
        for (int i = 0; i < count; i++) {
            // The mask changes nothing, but lets the compiler drop the bounds check.
            into[i] = table[RedisSlots.slotAt(positions[i]) & (table.length - 1)];
        }
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        for (int rank = 0; rank < copies; rank++) {
            if (taker.test(replicaIndexOf(RedisSlots.slotAt(position), rank))) {
                return true;
            }
        }
        return super.offerCandidates(position, taker);
    }

    @Override
    protected void findReplicas(long position, int[] into) {
        int row = RedisSlots.slotAt(position) * copies;
        for (int rank = 0; rank < into.length; rank++) {
            into[rank] = holders[row + rank];
        }
    }

    /** Returns whether a slot, other than 0, has the replicas of the one before it. */
    boolean continuesRun(int slot) {
        int row = slot * copies;
        return Arrays.equals(holders, row - copies, row, holders, row, row + copies);
    }

    private boolean holds(int node, int slot) {
        for (int rank = 0; rank < copies; rank++) {
            if (holders[slot * copies + rank] == node) {
                return true;
            }
        }
        return false;
    }

    private static List<SlotRange> rangesWhere(IntPredicate wanted) {
        List<SlotRange> ranges = new ArrayList<>();
        for (int first = 0, slot = 0; slot <= SLOTS; slot++) {
            if (slot == SLOTS || !wanted.test(slot)) {
                if (first < slot) {
                    ranges.add(new SlotRange(first, slot - 1));
                }
                first = slot + 1;
            }
        }
        return List.copyOf(ranges);
    }

    /** Tables are equal if their topologies are, and every slot has the same replicas in the same order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SlotTable table
                && Arrays.equals(holders, table.holders)
                && topology().equals(table.topology());
    }

    @Override
    public int hashCode() {
        return 31 * topology().hashCode() + Arrays.hashCode(holders);
    }
}
