package dev.ringway.store.change;

import dev.ringway.cluster.Attendance;
import dev.ringway.membership.Follower;
import dev.ringway.store.rocksdb.SlotSpace;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.stream.IntStream;

/** Publishes the mean size of this node's slots, from which a plan tells how much it will copy. For one thread. */
final class Sizer {
    private static final Duration REST = Duration.ofSeconds(1);
    private static final int REST_A_UNIT_OF_WORK = 100;
    private static final int MOST_SLOTS = 512;
    private static final long MOST_RECORDS = 2048;
    private static final long MOST_BYTES = 8 << 20;
    // Steps of this share of a circle cover it evenly, however early they stop.
    private static final double GOLDEN_STEP = 0.618_033_988_75;

    private final long self;
    private final Follower follower;
    private final SlotSpace space;
    private long sampledAtWrite = -1;

    Sizer(long self, Follower follower, SlotSpace space) {
        this.self = self;
        this.follower = follower;
        this.space = space;
    }

    /** Takes a sample if anything has been written since the last, and returns how long to rest. */
    Duration run() {
        long writes = space.writes();
        if (writes == sampledAtWrite) {
            return REST;
        }
        sampledAtWrite = writes;
        long began = workNanos();
        int[] slots = follower.map().roster().orElseThrow().runs().stream()
                .filter(run -> run.replicas().stream().anyMatch(seat -> seat.member() == self))
                .flatMapToInt(run ->
                        IntStream.rangeClosed(run.slots().first(), run.slots().last()))
                .toArray();
        String mean = slots.length == 0 ? "" : Long.toString(meanBytes(slots));
        follower.update(own -> own.withDetail(Attendance.SLOT_BYTES, mean));
        return REST.plusNanos((workNanos() - began) * REST_A_UNIT_OF_WORK);
    }

    private static long workNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private long meanBytes(int[] slots) {
        double total = 0;
        long records = 0;
        long bytes = 0;
        int taken = 0;
        for (; taken < Math.min(MOST_SLOTS, slots.length) && records < MOST_RECORDS && bytes < MOST_BYTES; taken++) {
            SlotSpace.Sample sample = space.sample(slots[(int) (taken * GOLDEN_STEP % 1 * slots.length)]);
            total += sample.bytes() / sample.share();
            records += sample.records();
            bytes += sample.bytes();
        }
        return Math.round(total / taken);
    }
}
