package dev.ringway.store.change;

import com.sun.management.OperatingSystemMXBean;
import dev.ringway.cluster.Attendance;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.Seating.Copied;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Follower;
import dev.ringway.membership.StoreCluster;
import dev.ringway.replication.Handover;
import dev.ringway.store.change.Lookout.View;
import dev.ringway.store.peer.Monotonic;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Begins and flips the handovers of the slots that this node coordinates. It keeps nothing that matters: whoever takes
 * over a slot finds its step in the map. For one thread.
 */
final class Stepper {
    // Each handover begins and ends with an election, and too many at once would make clients wait.
    private static final int MOST_OPEN = 512;
    // Every node reads every step, so the more nodes there are, the less often each takes one.
    private static final long MILLIS_A_MEMBER = 25;
    private static final long MILLIS_TO_GATHER = 1000;
    // A pipeline waits for a step's elections whether it has few slots or many, so rare steps cost clients less.
    private static final long MILLIS_TO_GATHER_GENTLY = 4000;
    private static final long MILLIS_BETWEEN_LOOKS = 500;
    private static final Duration IDLE = Duration.ofMillis(100);
    private static final Duration EAGER = Duration.ofMillis(25);

    private final Follower follower;
    private final StoreCluster cluster;
    private final Lookout lookout;
    private @Nullable Seating seating;
    private @Nullable Pace pace;
    private long committedEpoch;
    private long steppedAt = Monotonic.millis();
    private long lookedAt;
    private long publishedAt = Monotonic.millis();

    Stepper(Follower follower, StoreCluster cluster, Lookout lookout) {
        this.follower = follower;
        this.cluster = cluster;
        this.lookout = lookout;
    }

    /** Takes a step if one is due, and returns how long to rest. */
    Duration run() {
        ClusterMap map = follower.map();
        if (map.storeChange().isEmpty()) {
            if (seating != null) {
                publish(0);
            }
            seating = null;
            pace = null;
            return IDLE;
        }
        StoreChange change = map.storeChange().get();
        if (map.epoch() >= committedEpoch) {
            if (seating == null || seating.map().epoch() != map.epoch()) {
                seating = new Seating(map);
            }
            consider(seating, change);
        }
        return change.throttle().equals(Throttle.NONE) ? EAGER : IDLE;
    }

    private void consider(Seating known, StoreChange change) {
        Throttle throttle = change.throttle();
        Pace paced = observe(lookout.throttle(pace == null ? 0 : pace.bytesPerSecond(throttle)));
        long shortest = MILLIS_A_MEMBER * known.roster().members().size();
        long longest =
                Math.max(throttle.equals(Throttle.AUTO) ? MILLIS_TO_GATHER_GENTLY : MILLIS_TO_GATHER, 2 * shortest);
        long waited = Math.min(longest, Monotonic.millis() - steppedAt);
        int allowed = paced.slotsIn(waited, throttle);
        if (allowed < MOST_OPEN && Monotonic.millis() - lookedAt < MILLIS_BETWEEN_LOOKS) {
            return;
        }
        lookedAt = Monotonic.millis();
        View view = lookout.look(known.roster());
        List<Copied> unflipped = view.handovers().stream()
                .map(Stepper::copied)
                .filter(known::mayFlip)
                .toList();
        if (Monotonic.millis() - publishedAt > MILLIS_TO_GATHER) {
            publish(unflipped.stream().mapToLong(Copied::bytes).sum());
        }
        List<Copied> finished = view.handovers().stream()
                .filter(Handover::finished)
                .map(Stepper::copied)
                .filter(known::mayFlip)
                .toList();
        BitSet movable = known.movableWith(view.reachable());
        movable.and(view.coordinated());
        int open = (int) movable.stream().filter(known::isJoint).count();

        int room = Math.max(0, MOST_OPEN - open + finished.size());
        List<Integer> toBegin = movable.stream()
                .filter(slot -> !known.isJoint(slot))
                .limit(Math.min(room, allowed))
                .boxed()
                .toList();
        boolean ripe = 2 * finished.size() >= open && allowed >= MOST_OPEN;
        boolean wanted = !finished.isEmpty()
                || !toBegin.isEmpty()
                || known.unsettled().findAny().isEmpty();
        if (wanted && waited >= (ripe ? shortest : longest)) {
            step(known, change, finished, toBegin, shortest);
        }
    }

    private void step(Seating known, StoreChange change, List<Copied> finished, List<Integer> toBegin, long spread) {
        // Another change may lead to members that are not reachable.
        OptionalLong stored =
                cluster.step(known.map(), latest -> latest.step(finished, latest.isAt(change) ? toBegin : List.of()));
        if (stored.isPresent()) {
            committedEpoch = stored.getAsLong();
            steppedAt = Monotonic.millis();
        } else {
            LockSupport.parkNanos(Duration.ofMillis(ThreadLocalRandom.current().nextLong(spread))
                    .toNanos());
        }
    }

    private Pace observe(Pace.Sample sample) {
        if (pace == null) {
            pace = new Pace(sample, ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)::getCpuLoad);
        }
        pace.observe(sample);
        return pace;
    }

    private void publish(long bytes) {
        publishedAt = Monotonic.millis();
        follower.update(own -> own.withDetail(Attendance.COPYING, Long.toString(bytes)));
    }

    private static Copied copied(Handover handover) {
        return new Copied(handover.slot(), handover.epoch(), handover.copiedBytes());
    }
}
