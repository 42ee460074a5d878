package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One submission of a task, from its arrival to its outcome. */
final class Job {
    final Task task;
    final Slot slot;
    final long client;
    long deadline;

    /** The distinct keys of an operation. */
    final List<Key> keys;

    /** Requests numbered above this were sent after the task arrived. */
    final long arrival;

    boolean prefetched;
    boolean stamped;

    /** Whether it has held up its slot while it waited for the replicas. */
    boolean waited;

    /** Whether it has stood back for other clients since its deadline was set. */
    boolean deferred;

    /** Whether it has waited for room for a large write, which it does only once. */
    boolean awaitedRoom;

    int writtenBytes;
    int replyBytes;

    /** What it has read so far, if it needs more than one go to read its keys. */
    @Nullable
    PartialLoad load;

    /** The term in which it ran, once it has. */
    @Nullable
    Tenure tenure;

    @Nullable
    Outcome outcome;

    private int awaited = 1;

    Job(Task task, long client, Slot slot, List<Key> keys) {
        Context context = slot.context();
        this.task = task;
        this.client = client;
        this.slot = slot;
        this.keys = keys;
        arrival = context.requests().mark();
        deadline = context.clock().now() + context.settings().timeoutMillis();
    }

    /** Adds a condition for success, and returns what to run when it is met. */
    Runnable await() {
        awaited++;
        return this::meetCondition;
    }

    /** Meets one condition. The first, which is implied, is that the task has run. */
    void meetCondition() {
        if (--awaited == 0) {
            finish(Outcome.DONE);
        }
    }

    /** Gives up. A refusal is only for a task that has stamped nothing, because clients retry those. */
    void fail(Outcome refusal) {
        finish(stamped ? Outcome.UNKNOWN : refusal);
    }

    /** Ends it for an exception of its own, which left the protocol's state as it was. */
    void fault(Throwable cause) {
        slot.context().resources().faults().accept(cause);
        fail(Outcome.FAULT);
    }

    void dropLoad() {
        if (load != null) {
            load.close();
            load = null;
        }
    }

    private void finish(Outcome result) {
        if (outcome == null) {
            outcome = result;
            dropLoad();
            slot.context().jobs().finished(this);
            if (tenure != null) {
                tenure.finished(this);
            }
        }
    }
}
