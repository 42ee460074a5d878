package dev.ringway.store.engine;

import dev.ringway.net.transport.Loop;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.Status;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.message.Envelope;
import dev.ringway.replication.operation.Task;
import dev.ringway.store.peer.Monotonic;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the {@link Replicator} its turns. A turn begins with the first input, and ends once the loop has read every
 * socket that was ready, so all that arrived together shares one message to each peer and one sync.
 *
 * <p>Everything here runs on the node's loop. After a failure the protocol gets no further input.
 */
public final class Engine {
    private static final long MILLIS_BETWEEN_TURNS = 15;

    private final Loop loop;
    private final long self;
    private final Replicator replicator;
    private final Consumer<Throwable> onFailure;
    private final Runnable endTurn = this::endTurn;
    private boolean inTurn;
    private boolean failed;
    private long now;

    public Engine(Loop loop, long self, Replicator replicator, Consumer<Throwable> onFailure) {
        this.loop = loop;
        this.self = self;
        this.replicator = replicator;
        this.onFailure = onFailure;
    }

    /** Returns what this process has for the protocol. */
    public static Resources resources() {
        return new Resources(Runtime.getRuntime().maxMemory(), System::nanoTime, Faults::log);
    }

    public void start() {
        beginTurn();
        loop.schedule(MILLIS_BETWEEN_TURNS, this::start);
    }

    /** Begins a turn unless one is open, and returns the monotonic time at which it began. */
    public long beginTurn() {
        if (!inTurn && !failed) {
            inTurn = true;
            now = Monotonic.millis();
            replicator.tick(now, System.currentTimeMillis());
            loop.execute(endTurn);
        }
        return now;
    }

    private void endTurn() {
        try {
            if (!failed && replicator.flush()) {
                // A timer, because the loop would run a plain task before it reads its sockets again.
                loop.schedule(0, this::beginTurn);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        inTurn = false;
    }

    /** Gives the protocol any input. */
    public void tell(Consumer<Replicator> input) {
        beginTurn();
        try {
            if (!failed) {
                input.accept(replicator);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    public void submit(Task task, long client) {
        tell(protocol -> protocol.submit(task, client));
    }

    /** Takes a peer's message, and throws a {@link FormatException} if it is unsound. One from the disk ends the node. */
    public void receive(ByteBuffer message) {
        Envelope envelope = replicator.decode(message);
        tell(protocol -> protocol.receive(envelope, message.remaining()));
    }

    private void fail(Throwable cause) {
        failed = true;
        onFailure.accept(cause);
    }

    /** Returns this node's member id. */
    public long self() {
        return self;
    }

    /** Returns the member that coordinates a slot or is about to, as far as this node knows. */
    public long coordinator(int slot) {
        return replicator.coordinator(slot);
    }

    public @Nullable SlotEntry entry(int slot) {
        return replicator.entry(slot);
    }

    public Status status() {
        return replicator.status();
    }
}
