package dev.ringway.store.monitor;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.net.frontend.Clients;
import dev.ringway.net.transport.Loop;
import dev.ringway.replication.Status;
import dev.ringway.replication.host.Counter;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.folder.DiskSpace;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.route.Directory;
import dev.ringway.store.route.Router;
import dev.ringway.store.route.Traffic;
import dev.ringway.store.status.Diagnosis;
import dev.ringway.store.status.Moves;
import dev.ringway.store.status.Vital;
import dev.ringway.store.status.Vitals;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a node's vitals, and remembers enough of them to give rates. Everything here runs on the node's loop. */
public final class Monitor {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final int SAMPLES = 61;
    private static final int SAMPLES_FOR_RATES = 2;
    private static final int SAMPLES_FOR_LATENCY = 5;

    /**
     * What the vitals are read from.
     *
     * @param obstacle why the node should not be sent clients
     * @param flags the vitals that other parts of the node know as yes or no
     * @param errands runs what may block
     */
    public record Sources(
            Loop loop,
            Engine engine,
            Router router,
            Clients clients,
            Supplier<Directory> directory,
            Supplier<Set<Long>> suspects,
            Supplier<Set<Long>> awaited,
            Supplier<Optional<String>> obstacle,
            Map<Vital, BooleanSupplier> flags,
            Path database,
            DiskSpace space,
            Executor errands) {}

    private record Sample(long at, Traffic.Totals traffic, long commands, long copied) {}

    /** What takes too long to work out on the loop. */
    private record Slow(long dataBytes, long freeBytes, long epoch, int slotsMoving) {}

    private final Sources node;
    private final List<Sample> samples = new ArrayList<>();
    private volatile Slow slow;
    private boolean mapWasLost;

    public Monitor(Sources node) {
        this.node = node;
        slow = measure(new Slow(0, 0, 0, 0));
    }

    public void start() {
        boolean lost = is(Vital.MAP_LOST);
        if (lost && !mapWasLost) {
            LOG.warn("The map in its home is lost or out of date. {}", Diagnosis.RESTORE_THE_MAP);
        }
        mapWasLost = lost;
        samples.add(sample(node.engine.status()));
        if (samples.size() > SAMPLES) {
            samples.remove(0);
        }
        node.errands.execute(() -> {
            slow = measure(slow);
            node.loop.schedule(Vitals.SAMPLE_SECONDS * 1000L, this::start);
        });
    }

    private boolean is(Vital flag) {
        return Objects.requireNonNull(node.flags.get(flag)).getAsBoolean();
    }

    private Sample sample(Status status) {
        Traffic.Totals traffic = node.router.traffic().totals();
        return new Sample(Monotonic.millis(), traffic, traffic.commands(), status.count(Counter.BYTES_COPIED));
    }

    private Slow measure(Slow last) {
        File folder = node.database.toFile();
        ClusterMap map = node.directory.get().map();
        return new Slow(
                Arrays.stream(Objects.requireNonNullElse(folder.listFiles(), new File[0]))
                        .mapToLong(File::length)
                        .sum(),
                folder.getUsableSpace(),
                map.epoch(),
                map.epoch() == last.epoch ? last.slotsMoving : Moves.of(map).slots());
    }

    Sources node() {
        return node;
    }

    public Vitals vitals() {
        Status status = node.engine.status();
        ClusterMap map = node.directory.get().map();
        Slow measured = slow;
        SortedSet<Long> suspects = new TreeSet<>(node.suspects.get());
        suspects.addAll(status.down());
        Sample now = sample(status);
        Traffic.Totals earlier = before(now, SAMPLES_FOR_LATENCY).traffic;

        Map<Vital, Long> figures = new EnumMap<>(Vital.class);
        for (Vital vital : Vital.values()) {
            figures.put(
                    vital,
                    switch (vital) {
                        case MEMBER -> node.engine.self();
                        case EPOCH -> map.epoch();
                        case READY -> flag(node.obstacle.get().isEmpty());
                        case MAP_REACHABLE, MAP_LOST, LESS_PROTECTED, SETTLING -> flag(is(vital));
                        case UPTIME_SECONDS -> now.at / 1000;
                        case SLOTS_HELD -> (long) status.held();
                        case SLOTS_SERVING -> (long) status.serving();
                        case SLOTS_SHORT_OF_COPIES -> (long) status.shortOfCopies();
                        case SLOTS_WITHOUT_QUORUM -> (long) status.withoutQuorum();
                        case SLOTS_MOVING -> (long) measured.slotsMoving;
                        case MEMBERS_DOWN -> (long) suspects.size();
                        case HINTS -> (long) status.hints();
                        case CLIENTS -> node.clients.counts().connected();
                        case MAX_CLIENTS -> (long) node.clients.limits().connections();
                        case DATA_BYTES -> measured.dataBytes;
                        case DISK_FREE_BYTES -> measured.freeBytes;
                        case DISK_FULL -> flag(node.space.isFull());
                        case COMMANDS_PER_SECOND -> rate(before(now, SAMPLES_FOR_RATES), now, Sample::commands);
                        case LATENCY_P50_MICROS -> now.traffic.percentileSince(earlier, 0.5);
                        case LATENCY_P99_MICROS -> now.traffic.percentileSince(earlier, 0.99);
                        case COPIED_BYTES_PER_SECOND -> rate(before(now, SAMPLES_FOR_RATES), now, Sample::copied);
                    });
        }
        List<Long> load = IntStream.range(1, samples.size())
                .mapToObj(at -> rate(samples.get(at - 1), samples.get(at), Sample::commands))
                .toList();
        return Vitals.of(
                map.cluster(), figures, status.counters(), node.router.forwarded(), suspects, node.awaited.get(), load);
    }

    private Sample before(Sample now, int back) {
        return samples.isEmpty() ? now : samples.get(Math.max(0, samples.size() - back));
    }

    private static long rate(Sample from, Sample to, ToLongFunction<Sample> total) {
        return Math.round(1000.0 * (total.applyAsLong(to) - total.applyAsLong(from)) / Math.max(1, to.at - from.at));
    }

    private static long flag(boolean value) {
        return value ? 1 : 0;
    }
}
