package dev.ringway.replication.repair;

import dev.ringway.replication.coordinator.Group;
import dev.ringway.replication.coordinator.Slot;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.coordinator.Upkeep;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import dev.ringway.replication.host.Settings;
import java.util.List;
import java.util.function.BiConsumer;

/** One node's background work, in lanes that do not hold each other up. */
public final class Repairs {
    /** The throttle on handovers until another is set. */
    public static final long DEFAULT_COPY_BYTES_PER_SECOND = 32 << 20;

    // Expired keys may be all that keeps a disk full, and its slots have no values to write meanwhile.
    private static final int HASTE_WHEN_FULL = 16;
    private static final int MOST_PASSES = 4;

    private final Settings.Repair settings;
    private final Counters counters;
    private final Hints hints;
    private final Lane sweeps;
    private final Lane copies = new Lane(64, DEFAULT_COPY_BYTES_PER_SECOND);
    private final Lane antiEntropy;
    private final Lane tidying;
    private boolean passing;
    private long comparedAt;
    private long tidiedAt;

    public Repairs(Settings.Repair settings, Counters counters) {
        this.settings = settings;
        this.counters = counters;
        hints = new Hints(settings.hintBytes(), counters);
        sweeps = new Lane(128, settings.sweepBytesPerSecond());
        antiEntropy = new Lane(16, settings.antiEntropyBytesPerSecond());
        tidying = new Lane(16, settings.antiEntropyBytesPerSecond());
    }

    public Upkeep upkeepOf(Tenure tenure) {
        return new Sweep(tenure, this);
    }

    public void throttleCopy(long bytesPerSecond) {
        copies.setRate(bytesPerSecond);
        // A copy begins with a sweep of the old replicas, which must not be what holds it back.
        long sweepRate = settings.sweepBytesPerSecond();
        sweeps.setRate(sweepRate == 0 ? 0 : Math.max(sweepRate, bytesPerSecond));
    }

    /** Does this turn's share, and returns whether there is more to do at once. */
    public boolean run(long now, List<Slot> slots) {
        if (passing && antiEntropy.isEmpty()) {
            passing = false;
            counters.increment(Counter.ANTI_ENTROPY_PASSES);
        }
        if (!passing && now - comparedAt > settings.antiEntropyMillis()) {
            passing = true;
            comparedAt = now;
            forEachServing(slots, this::compareWithAll);
        }
        int haste = slots.get(0).context().peers().anyFull() ? HASTE_WHEN_FULL : 1;
        tidying.setRate(haste * settings.antiEntropyBytesPerSecond());
        if (tidying.isEmpty() && now - tidiedAt > settings.antiEntropyMillis() / Math.min(haste, MOST_PASSES)) {
            tidiedAt = now;
            hints.prune();
            forEachServing(slots, (tenure, sweep) -> tidying.add(new Tidy(tenure, sweep)));
        }
        boolean more = hints.replay();
        more |= sweeps.run(now);
        more |= copies.run(now);
        more |= antiEntropy.run(now);
        return tidying.run(now) || more;
    }

    private static void forEachServing(List<Slot> slots, BiConsumer<Tenure, Sweep> action) {
        for (Slot slot : slots) {
            Tenure tenure = slot.tenure();
            if (tenure != null && tenure.isServing()) {
                action.accept(tenure, (Sweep) tenure.upkeep());
            }
        }
    }

    private void compareWithAll(Tenure tenure, Sweep sweep) {
        Group group = tenure.group();
        for (int position = 0; position < group.size(); position++) {
            if (position != group.self() && group.peer(position).isUp() && !group.isJoining(position)) {
                antiEntropy.add(sweep.compare(position));
            }
        }
    }

    public int hintCount() {
        return hints.size();
    }

    Hints hints() {
        return hints;
    }

    Lane sweeps() {
        return sweeps;
    }

    Lane copies() {
        return copies;
    }
}
