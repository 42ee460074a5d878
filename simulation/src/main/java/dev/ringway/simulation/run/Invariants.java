package dev.ringway.simulation.run;

import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.replica.Layout;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.history.History;
import dev.ringway.simulation.history.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks one run's disks as they change, its cluster once healed, and its clients' history. */
final class Invariants {
    private final Cluster cluster;
    private final Clients clients;
    private final Map<Stamp, KeyRecord> values = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    private record Stamp(ByteBuffer key, Version version) {}

    Invariants(Cluster cluster, Clients clients) {
        this.cluster = cluster;
        this.clients = clients;
        cluster.watchDisks(this::changed);
    }

    private void changed(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        if (key[0] == Layout.PROMISED.key()[0]) {
            if (before != null && (after == null || Arrays.compareUnsigned(after, before) < 0)) {
                fail(Failure.Kind.DISK, "a promise fell");
            }
        } else if (after != null && (key[0] >= 0 || key[0] == Layout.INTENT.key()[0])) {
            KeyRecord record = KeyRecord.decode(after);
            KeyRecord other = values.putIfAbsent(new Stamp(ByteBuffer.wrap(key), record.version()), record);
            if (other != null && !other.equals(record)) {
                fail(Failure.Kind.DISK, "version " + record.version() + " names two values");
            }
        }
    }

    void fail(Failure.Kind kind, String detail) {
        failures.add(new Failure(kind, detail));
    }

    /** Returns what has yet to happen before the cluster is at rest. */
    Optional<String> unrest() {
        return IntStream.range(0, cluster.slots())
                .mapToObj(this::unrest)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> unrest(int slot) {
        SlotEntry entry = cluster.map().entry(slot);
        if (entry.isJoint() || entry.replicas().stream().anyMatch(seat -> cluster.isLost(seat.member()))) {
            return Optional.of("a move has not finished: " + entry);
        }
        List<Machine> replicas = cluster.replicas(slot);
        List<Row> rows = replicas.get(0).disk().rows(slot);
        if (rows.stream().anyMatch(row -> !row.record().isLive() || row.record().deadline() != 0)) {
            return Optional.of("a tombstone or an expiring key is left");
        }
        for (Machine machine : cluster.machines()) {
            if (!machine.isRunning() || machine.node().coordinator(slot) != entry.member(0)) {
                return Optional.of(machine + " does not take the first replica for the coordinator: " + entry);
            }
            if (!machine.disk().rows(slot).equals(replicas.contains(machine) ? rows : List.of())) {
                return Optional.of(machine + " has other data than it should: " + entry);
            }
        }
        return Optional.empty();
    }

    /** Checks the history, and returns the gravest failure of the run. */
    Optional<Failure> finish() {
        for (int slot = 0; slot < cluster.slots(); slot++) {
            int number = slot;
            check(clients.commands().stream()
                    .filter(command -> command.slot == number)
                    .toList());
        }
        return failures.stream().min(Comparator.comparing(Failure::kind));
    }

    private void check(List<Command> commands) {
        List<Command> done = commands.stream()
                .filter(command -> command.outcome == Outcome.DONE)
                .toList();
        History<List<Long>> history = new History<>();
        Set<Long> read = commands.stream()
                .flatMap(command -> command.effects.stream())
                .flatMap(effect -> effect.reads.values().stream())
                .collect(Collectors.toSet());
        for (Command command : commands) {
            for (Effect effect : command.effects) {
                if (command.outcome == Outcome.DONE) {
                    history.done(command.start, command.end, command, effect);
                } else if (effect.mayExplainAnyOf(read) && (command.outcome == null || !command.outcome.refused())) {
                    history.unknown(command.start, overwrittenBy(command, effect, done), command, effect);
                }
            }
        }
        Verdict verdict = history.check(Collections.nCopies(clients.keyCount(), Effect.NONE));
        if (!verdict.isLinearizable()) {
            boolean decided = verdict.kind() == Verdict.Kind.NOT_LINEARIZABLE;
            fail(decided ? Failure.Kind.NOT_LINEARIZABLE : Failure.Kind.UNDECIDED, verdict.explanation());
        }
        done.forEach(command -> checkWatch(command, done));
    }

    /** An unknown write never takes effect after a later acknowledged write to its key. */
    private static long overwrittenBy(Command unknown, Effect effect, List<Command> done) {
        return done.stream()
                .filter(later -> unknown.outcome != null && later.start > unknown.end)
                .filter(later -> effect.writes.keySet().stream().anyMatch(later::wrote))
                .mapToLong(later -> later.end)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** The history's values cannot show a watched key that was set and deleted again. */
    private void checkWatch(Command command, List<Command> done) {
        if (command instanceof KeyCommand exec && exec.watch != null && exec.wrote(exec.keys.get(1))) {
            KeyCommand watch = exec.watch;
            done.stream()
                    .filter(other ->
                            other.start > watch.end && other.end < exec.start && other.wrote(watch.keys.get(0)))
                    .forEach(other -> fail(Failure.Kind.NOT_LINEARIZABLE, exec + " ran in spite of " + other));
        }
    }
}
