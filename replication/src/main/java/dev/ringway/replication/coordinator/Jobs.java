package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;

/** This node's tasks: it admits them, times them out, and hands back their outcomes. */
public final class Jobs {
    private final Set<Job> unfinished = new LinkedHashSet<>();
    private final Queue<Job> finished = new ArrayDeque<>();
    private final int maxTasks;

    public Jobs(int maxTasks) {
        this.maxTasks = maxTasks;
    }

    public void submit(Slot slot, Task task) {
        List<byte[]> names = task instanceof Operation operation ? operation.keys() : List.of();
        Job job = new Job(task, slot, distinctKeys(slot.number(), names));
        if (unfinished.size() >= maxTasks) {
            job.fail(Outcome.OVERLOADED);
        } else if (anyTooLong(names)) {
            job.fail(Outcome.TOO_LARGE);
        } else {
            unfinished.add(job);
            slot.enqueue(job);
        }
    }

    private static List<Key> distinctKeys(int slot, List<byte[]> names) {
        return names.size() == 1
                ? List.of(Key.of(slot, names.get(0)))
                : names.stream().map(name -> Key.of(slot, name)).distinct().toList();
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
            oldest.fail(Outcome.UNAVAILABLE);
            oldest.slot.wake();
        }
    }

    /** Tells the tasks that have finished so far. One that is submitted again and refused waits for the next call. */
    public void deliver() {
        for (int left = finished.size(); left > 0; left--) {
            Job job = finished.remove();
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
