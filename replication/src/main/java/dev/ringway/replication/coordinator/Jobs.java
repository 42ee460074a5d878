package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This node's tasks: it admits them, times them out, and hands back their outcomes. */
public final class Jobs {
    private final Set<Job> unfinished = new LinkedHashSet<>();
    private final Queue<Job> finished = new ArrayDeque<>();
    private final int maxTasks;

    public Jobs(int maxTasks) {
        this.maxTasks = maxTasks;
    }

    public void submit(Slot slot, Task task, long client) {
        List<Key> keys;
        try {
            keys = task instanceof Operation operation ? distinctKeys(slot, operation.keys()) : List.of();
        } catch (RuntimeException | OutOfMemoryError e) {
            new Job(task, client, slot, List.of()).fault(e);
            return;
        }
        Job job = new Job(task, client, slot, keys == null ? List.of() : keys);
        if (unfinished.size() >= maxTasks) {
            job.fail(Outcome.OVERLOADED);
        } else if (keys == null) {
            job.fail(Outcome.TOO_LARGE);
        } else {
            unfinished.add(job);
            slot.enqueue(job);
        }
    }

    /** Returns null if there are too many, or one is too long. */
    private static @Nullable List<Key> distinctKeys(Slot slot, List<byte[]> names) {
        if (anyTooLong(names)) {
            return null;
        }
        if (names.size() == 1) {
            return List.of(Key.of(slot.number(), names.get(0)));
        }
        int most = Resources.maxKeys(slot.context().resources().heapBytes());
        List<Key> keys = names.stream()
                .map(name -> Key.of(slot.number(), name))
                .distinct()
                .limit(most + 1L)
                .toList();
        return keys.size() > most ? null : keys;
    }

    private static boolean anyTooLong(List<byte[]> names) {
        for (byte[] name : names) {
            if (name.length > Operation.MAX_KEY_BYTES) {
                return true;
            }
        }
        return false;
    }

    void finished(Job job) {
        unfinished.remove(job);
        finished.add(job);
    }

    public void expire(long now) {
        while (!unfinished.isEmpty()) {
            Job oldest = unfinished.iterator().next();
            if (oldest.deadline > now) {
                return;
            }
            Context context = oldest.slot.context();
            if (oldest.tenure == null
                    && oldest.deferred
                    && oldest.task instanceof Operation operation
                    && !operation.isWanted()) {
                oldest.fail(Outcome.INTERRUPTED);
            } else if (oldest.deferred
                    || (oldest.tenure == null && context.agenda().budget().defers(oldest))) {
                // Waiting for its client's next share says nothing about the slot's health.
                oldest.deferred = false;
                oldest.deadline = now + context.settings().timeoutMillis();
                unfinished.remove(oldest);
                unfinished.add(oldest);
            } else {
                oldest.fail(Outcome.UNAVAILABLE);
            }
            oldest.slot.wake();
        }
    }

    /** Tells the tasks that have finished so far. One that is submitted again and refused waits for the next call. */
    public void deliver() {
        for (int left = finished.size(); left > 0; left--) {
            Job job = finished.remove();
            job.slot.context().agenda().addReply(-job.replyBytes);
            job.task.finish(Objects.requireNonNull(job.outcome));
        }
    }

    public boolean hasOutcomes() {
        return !finished.isEmpty();
    }

    public int unfinished() {
        return unfinished.size();
    }
}
