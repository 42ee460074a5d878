package dev.ringway.replication.repair;

import dev.ringway.replication.coordinator.Group;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.coordinator.Upkeep;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Decides which replicas one term compares its copy with: each once after opening, which completes the copy; joining
 * ones after that, which is the handover's copy; and again any that lost its hints or wants the slot back.
 */
final class Sweep implements Upkeep {
    private final Tenure tenure;
    private final Repairs repairs;
    private final @Nullable Comparison[] running;
    private int stale;
    private int everBehind;
    private int successors;
    private boolean hurried;
    private long copiedBytes;

    // The replica's count of changes when the slot was last tidied.
    long tidiedAtChange = -1;
    // When tombstones first made a new term worth its cost.
    long newTermWantedAt = Long.MAX_VALUE;

    Sweep(Tenure tenure, Repairs repairs) {
        this.tenure = tenure;
        this.repairs = repairs;
        running = new Comparison[tenure.group().size()];
    }

    @Override
    public void review() {
        Group group = tenure.group();
        int sweptWith = tenure.keys().sweptWith();
        successors &= group.up();
        int wanted = (~sweptWith | stale | successors) & group.up();
        if (!group.quorum().wasMetBy(sweptWith)) {
            wanted &= ~group.quorum().joining(); // Until then each key would have to be settled to be copied.
        }
        for (int position = 0; position < running.length && tenure.isServing(); position++) {
            Comparison comparison = running[position];
            if ((wanted & (1 << position)) != 0 && (comparison == null || comparison.isOver())) {
                Comparison next = compare(position);
                running[position] = next;
                stale &= ~(1 << position);
                (group.isJoining(position) ? repairs.copies() : repairs.sweeps()).add(next);
                hurried = false;
            } else if (comparison != null && comparison.wasCutOff()) {
                running[position] = null;
                stale |= 1 << position;
            }
        }
    }

    Comparison compare(int position) {
        return new Comparison(tenure, position, bytes -> count(position, bytes), () -> compared(position));
    }

    private void count(int position, int bytes) {
        Counters counters = tenure.context().counters();
        if (tenure.group().isJoining(position)) {
            copiedBytes += bytes;
            counters.increment(Counter.KEYS_COPIED);
            counters.add(Counter.BYTES_COPIED, bytes);
        } else {
            counters.increment(Counter.KEYS_MENDED);
        }
    }

    private void compared(int position) {
        tenure.keys().markSweptWith(position);
        if ((successors & (1 << position)) != 0) {
            tenure.giveUp();
        } else {
            review();
        }
    }

    @Override
    public void missed(int position, Key key) {
        everBehind |= 1 << position;
        if (!repairs.hints().note(tenure, position, key)) {
            stale |= 1 << position;
            review();
        }
    }

    @Override
    public void hurry() {
        for (int position = 0; position < running.length && !hurried; position++) {
            Comparison comparison = running[position];
            if (comparison != null && !tenure.group().isJoining(position)) {
                repairs.sweeps().hurry(comparison);
            }
        }
        hurried = true;
    }

    @Override
    public void handBack(int position) {
        successors |= 1 << position;
        review();
    }

    @Override
    public int lagging() {
        int lagging = stale;
        for (int position = 0; position < running.length; position++) {
            Comparison comparison = running[position];
            lagging |= comparison != null && !comparison.isOver() ? 1 << position : 0;
        }
        return lagging;
    }

    @Override
    public int everBehind() {
        return everBehind;
    }

    @Override
    public long copiedBytes() {
        return copiedBytes;
    }
}
