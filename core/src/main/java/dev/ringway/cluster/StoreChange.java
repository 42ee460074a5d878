package dev.ringway.cluster;

import java.time.Instant;
import java.util.List;

/**
 * A store's change under way. Its target is the map's placement, and its origin the map's previous one. Immutable.
 *
 * @param begun the map's epoch when it began or was turned round, which tells it from any other
 * @param what the change in words
 * @param slots how many slots had to move then
 * @param aborted whether it leads back to where another change set out from
 * @param leaving the members that are dropped once they hold no slot
 * @param leavingIfAborted those that would be dropped in their place
 */
public record StoreChange(
        long begun,
        String what,
        Instant since,
        int slots,
        Throttle throttle,
        boolean aborted,
        List<Long> leaving,
        List<Long> leavingIfAborted) {
    public StoreChange {
        leaving = List.copyOf(leaving);
        leavingIfAborted = List.copyOf(leavingIfAborted);
    }

    /** Returns in words what is being made, or after an abort what is being undone. */
    public String subject() {
        return aborted ? what.replaceFirst("^abort ", "") : what;
    }

    StoreChange withSlots(int count) {
        return new StoreChange(begun, what, since, count, throttle, aborted, leaving, leavingIfAborted);
    }

    StoreChange withThrottle(Throttle other) {
        return new StoreChange(begun, what, since, slots, other, aborted, leaving, leavingIfAborted);
    }
}
