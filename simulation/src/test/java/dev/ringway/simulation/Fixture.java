package dev.ringway.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.Status;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Transaction;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A simulated cluster with the server's timings, and a client for it that follows redirects. */
final class Fixture {
    static final long SECOND = 1000 * World.MILLI;

    final World world = new World(1);
    final Cluster cluster;

    Fixture(int machines, int slots, Settings.Repair repair) {
        this(machines, 3, new Settings(slots, 1000, 5000, 100_000, repair));
    }

    Fixture(int machines, int copies, Settings settings) {
        cluster = new Cluster(world, settings, machines, copies);
        cluster.startAll();
        await(() -> sum(Status::serving) == settings.slots());
    }

    /** An operation that keeps its outcome and the time that it took. */
    final class Call implements Operation {
        final int slot;
        final Access access;
        final List<String> keys;
        final Function<Transaction, Object> body;
        final long start = world.now();
        Machine machine;
        Object reply;
        Outcome outcome;
        long micros;

        Call(int slot, Access access, List<String> keys, Function<Transaction, Object> body) {
            this.slot = slot;
            this.access = access;
            this.keys = keys;
            this.body = body;
        }

        Call send() {
            return sendTo(coordinator(slot));
        }

        Call sendTo(Machine to) {
            machine = to;
            to.submit(this);
            return this;
        }

        Outcome outcome() {
            await(() -> outcome != null);
            return outcome;
        }

        Object reply() {
            assertThat(outcome()).isEqualTo(Outcome.DONE);
            return reply;
        }

        @Override
        public int slot() {
            return slot;
        }

        @Override
        public List<byte[]> keys() {
            return keys.stream().map(Fixture::bytes).toList();
        }

        @Override
        public Access access() {
            return access;
        }

        @Override
        public void run(Transaction transaction) {
            reply = body.apply(transaction);
        }

        @Override
        public void finish(Outcome result) {
            machine.finished(this);
            if (result == Outcome.MOVED) {
                sendTo(cluster.machineOf(machine.node().coordinator(slot)));
            } else {
                outcome = result;
                micros = world.now() - start;
            }
        }
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    Call put(int slot, String key, String value, long millisToLive) {
        return new Call(slot, Access.OVERWRITE, List.of(key), transaction -> {
            transaction.put(bytes(key), bytes(value), millisToLive == 0 ? 0 : transaction.now() + millisToLive);
            return "OK";
        });
    }

    Call set(int slot, String key, String value) {
        return put(slot, key, value, 0);
    }

    Call get(int slot, String key) {
        return new Call(slot, Access.READ, List.of(key), transaction -> text(transaction.value(bytes(key))));
    }

    Call delete(int slot, String key) {
        return new Call(slot, Access.UPDATE, List.of(key), transaction -> {
            transaction.delete(bytes(key));
            return "OK";
        });
    }

    Call increment(int slot, String key) {
        return new Call(slot, Access.UPDATE, List.of(key), transaction -> {
            String old = text(transaction.value(bytes(key)));
            int next = old == null ? 1 : Integer.parseInt(old) + 1;
            transaction.put(bytes(key), bytes(Integer.toString(next)), 0);
            return next;
        });
    }

    /** Sets the keys "key0" and so on, spread over the slots in turn. */
    void fill(int keys, String value) {
        IntStream.range(0, keys)
                .mapToObj(key -> set(key % cluster.slots(), "key" + key, value).send())
                .toList()
                .forEach(Call::reply);
    }

    Machine machine(int index) {
        return cluster.machines().get(index);
    }

    Machine coordinator(int slot) {
        return cluster.machineOf(cluster.running().get(0).node().coordinator(slot));
    }

    int sum(Function<Status, Integer> field) {
        return cluster.running().stream()
                .mapToInt(machine -> field.apply(machine.node().status()))
                .sum();
    }

    long total(Counter counter) {
        return cluster.total(counter);
    }

    /** Returns whether each slot's replicas hold the same records, and no other machine holds any. */
    boolean isConverged() {
        return IntStream.range(0, cluster.slots()).allMatch(slot -> {
            List<Machine> replicas = cluster.replicas(slot);
            List<Row> rows = replicas.get(0).disk().rows(slot);
            return cluster.machines().stream()
                    .allMatch(
                            machine -> machine.disk().rows(slot).equals(replicas.contains(machine) ? rows : List.of()));
        });
    }

    void await(BooleanSupplier condition) {
        assertThat(world.runUntil(condition, World.MILLI, 5 * SECOND)
                        || world.runUntil(condition, SECOND / 10, 200 * SECOND))
                .as("the condition came to hold")
                .isTrue();
    }
}
