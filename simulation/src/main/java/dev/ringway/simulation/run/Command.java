package dev.ringway.simulation.run;

import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import dev.ringway.simulation.cluster.Machine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call by a client, on keys that are numbered from 0 in each slot. Every value written is different. */
abstract class Command {
    private static final int CLIENTS = 3;

    final int slot;
    final List<Effect> effects = new ArrayList<>();
    long start;
    long end;

    /** Null until it is known. */
    @Nullable
    Outcome outcome;

    private @Nullable Machine machine;
    private Runnable onFinish = () -> {};

    Command(int slot) {
        this.slot = slot;
    }

    static byte[] name(int key) {
        return new byte[] {(byte) key};
    }

    static long decode(byte @Nullable [] value) {
        return value == null ? Effect.NONE : ByteBuffer.wrap(value).getLong();
    }

    void send(Machine to, Runnable then) {
        machine = to;
        onFinish = then;
        to.submit((Task) this, start % CLIENTS);
    }

    public int slot() {
        return slot;
    }

    public void finish(Outcome result) {
        if (outcome != null) {
            throw new IllegalStateException("a task finished twice");
        }
        outcome = result;
        Objects.requireNonNull(machine).finished((Task) this);
        onFinish.run();
    }

    boolean wrote(int key) {
        return effects.stream().anyMatch(effect -> effect.writes.containsKey(key));
    }

    @Override
    public String toString() {
        return effects + " at " + machine;
    }
}
