package dev.ringway.store.change;

import dev.ringway.cluster.Throttle;
import dev.ringway.replication.repair.Repairs;
import java.util.function.DoubleSupplier;

/**
 * How fast one node copies. A throttle that the operator has set is followed as it is.
 *
 * <p>No fixed number of bytes would suit as a default, since what clients feel is the work for each record and each
 * slot. So the automatic pace is a number of records, which halves while clients compete for the processor and grows
 * while there is some to spare. It never reaches 0, so a change always ends.
 */
final class Pace {
    private static final double LEAST_RECORDS = 4_000;
    private static final double MOST_RECORDS = 1_024_000;
    // A slot's two elections and its comparisons cost about as much as copying this many records.
    private static final double RECORDS_A_SLOT = 80;
    private static final double USUAL_RECORD_BYTES = 128;
    private static final long REVIEW_MILLIS = 500;
    private static final double BUSY_MACHINE = 0.8;
    private static final double BUSY_LOOP = 0.5;

    private final DoubleSupplier machineLoad;
    private double records = LEAST_RECORDS;
    private double recordBytes = USUAL_RECORD_BYTES;
    private boolean sawClients;
    private Sample reviewed;

    /** What a node has done up to a moment, and whether a client was waiting just then. */
    record Sample(long millis, long loopNanos, long copiedRecords, long copiedBytes, boolean clientWaits) {}

    /** {@code machineLoad} gives the share of all processors that was in use since it was last asked. */
    Pace(Sample first, DoubleSupplier machineLoad) {
        this.machineLoad = machineLoad;
        reviewed = first;
    }

    void observe(Sample now) {
        sawClients |= now.clientWaits;
        long millis = now.millis - reviewed.millis;
        if (millis < REVIEW_MILLIS) {
            return;
        }
        boolean busy = machineLoad.getAsDouble() > BUSY_MACHINE
                || (double) (now.loopNanos - reviewed.loopNanos) / 1e6 > BUSY_LOOP * (double) millis;
        double factor = !sawClients ? 8 : busy ? 0.5 : 1.25;
        records = Math.max(LEAST_RECORDS, Math.min(MOST_RECORDS, records * factor));
        if (now.copiedRecords > reviewed.copiedRecords) {
            recordBytes = (double) (now.copiedBytes - reviewed.copiedBytes)
                    / (double) (now.copiedRecords - reviewed.copiedRecords);
        }
        sawClients = false;
        reviewed = now;
    }

    long bytesPerSecond(Throttle throttle) {
        return throttle.equals(Throttle.AUTO)
                ? Math.min(Repairs.DEFAULT_COPY_BYTES_PER_SECOND, Math.round(records * recordBytes))
                : throttle.bytesPerSecond();
    }

    /** Returns how many handovers may begin in so many milliseconds. */
    int slotsIn(long millis, Throttle throttle) {
        if (throttle.equals(Throttle.AUTO)) {
            return (int) (records / RECORDS_A_SLOT * (double) millis / 1000);
        }
        return throttle.equals(Throttle.PAUSE) ? 0 : Integer.MAX_VALUE;
    }
}
