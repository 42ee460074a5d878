package dev.ringway.store.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.membership.MapFeed;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.rocksdb.SlotSpace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets back the disk space of slots that have left this node, which the protocol has only marked as erased, and stops
 * the node once it has left the store. For one thread.
 */
final class Cleaner {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);
    private static final Duration REST = Duration.ofMillis(250);
    // A replica keeps a slot for half a second after the flip, so that writes in flight can finish.
    private static final Duration UNTIL_ERASED = Duration.ofSeconds(2);
    // A change drops slots in many small steps, and each compaction rewrites whole files.
    private static final Duration BETWEEN_COMPACTIONS = Duration.ofMinutes(1);
    private static final int SLOTS_WORTH_SKIPPING = 256;
    private static final long LEFTOVER_BYTES = 1 << 20;

    private final long self;
    private final MapFeed maps;
    private final SlotSpace space;
    private final Runnable stop;
    private @Nullable BitSet held;
    private long heldEpoch;
    private BitSet dropped = new BitSet();
    private long droppedSince;
    private BitSet erasing = new BitSet();
    private long erasingSince;
    private boolean stopping;

    Cleaner(long self, MapFeed maps, SlotSpace space, Runnable stop) {
        this.self = self;
        this.maps = maps;
        this.space = space;
        this.stop = stop;
    }

    /** Does what is due, and returns how long to rest. */
    Duration run() {
        ClusterMap map = maps.map();
        Roster roster = map.roster().orElseThrow();
        if (dropped.isEmpty()) {
            droppedSince = System.nanoTime();
        }
        if (map.epoch() != heldEpoch) {
            noteDropped(roster);
            heldEpoch = map.epoch();
        }
        if (!erasing.isEmpty()) {
            if (hasPassed(UNTIL_ERASED, erasingSince)) {
                space.reclaim(ranges(erasing, SLOTS_WORTH_SKIPPING));
                erasing.clear();
            }
        } else if (!dropped.isEmpty()) {
            if (roster.change().isEmpty() || hasPassed(BETWEEN_COMPACTIONS, droppedSince)) {
                erasing = dropped;
                erasingSince = System.nanoTime();
                dropped = new BitSet();
            }
        } else if (roster.member(self).isEmpty() && !stopping) {
            stopping = true;
            LOG.info("This node has left the store and erased its data, so it stops");
            stop.run();
        }
        return REST;
    }

    private void noteDropped(Roster roster) {
        BitSet now = new BitSet(SlotTable.SLOTS);
        for (Roster.Run run : roster.runs()) {
            if (Stream.concat(run.replicas().stream(), run.next().stream()).anyMatch(seat -> seat.member() == self)) {
                now.set(run.slots().first(), run.slots().last() + 1);
            }
        }
        BitSet gone = held == null ? leftFromBefore(now) : held;
        gone.andNot(now);
        dropped.or(gone);
        held = now;
    }

    /** Returns slots that left while the node was down, or just before it stopped. */
    private BitSet leftFromBefore(BitSet now) {
        BitSet others = (BitSet) now.clone();
        others.flip(0, SlotTable.SLOTS);
        BitSet left = new BitSet();
        ranges(others, 0).stream()
                .filter(range -> space.diskBytes(range) > LEFTOVER_BYTES)
                .forEach(range -> left.set(range.first(), range.last() + 1));
        return left;
    }

    /** Returns the slots as ranges, joined across gaps of at most {@code gap} slots. */
    private static List<SlotRange> ranges(BitSet slots, int gap) {
        List<SlotRange> ranges = new ArrayList<>();
        for (int first = slots.nextSetBit(0); first >= 0; ) {
            int end = slots.nextClearBit(first);
            int next = slots.nextSetBit(end);
            while (next >= 0 && next - end <= gap) {
                end = slots.nextClearBit(next);
                next = slots.nextSetBit(end);
            }
            ranges.add(new SlotRange(first, end - 1));
            first = next;
        }
        return ranges;
    }

    private static boolean hasPassed(Duration time, long sinceNanos) {
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }
}
