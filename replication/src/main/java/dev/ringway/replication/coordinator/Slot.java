package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.replica.Replica;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One slot on one node: its copy, who coordinates it, and the tasks that wait to start. */
public final class Slot {
    private static final int JOBS_PREFETCHED = 32;

    private final Context context;
    private final Replica replica;
    private final Election election;
    private final ArrayDeque<Job> operations = new ArrayDeque<>(1);

    // Apart, because a scan may wait long for the sweep and must not hold up operations meanwhile.
    private final ArrayDeque<Job> scans = new ArrayDeque<>(1);
    private @Nullable Group group;
    private @Nullable Tenure tenure;
    private long deferredEpoch;
    private boolean ready;

    // Whether some queued tasks wait only for their clients to resume, which does not hold up a new one.
    private boolean deferring;

    public Slot(Context context, Replica replica) {
        this.context = context;
        this.replica = replica;
        election = new Election(this);
        SlotEntry stored = replica.entry();
        if (stored != null) {
            regroup(stored);
        }
    }

    /** Takes the entry if it is newer. A term under the older one finishes what it has begun. */
    public void learn(SlotEntry entry) {
        Peer coordinator = election.workingPeer();
        boolean removed =
                replica.isMember() && entry.positionOf(context.peers().self().member()) < 0;
        if (!removed || coordinator == null) {
            adopt(entry);
        } else if (entry.epoch() > Math.max(deferredEpoch, replica.epoch())) {
            // Leaving at once would refuse the writes in flight, and their clients would not know the outcome.
            deferredEpoch = entry.epoch();
            context.peers().send(coordinator, Message.notice(number(), new Body.Entry(entry)));
            context.clock().at(context.clock().now() + context.settings().resendMillis(), () -> adopt(entry));
        }
    }

    private void adopt(SlotEntry entry) {
        if (entry.epoch() > replica.epoch()) {
            if (tenure != null) {
                tenure.retire();
            }
            replica.adopt(entry);
            regroup(entry);
            election.restart();
        }
    }

    private void regroup(SlotEntry entry) {
        Group newer = new Group(entry, context.peers());
        share(newer, 1);
        if (group != null) {
            share(group, -1);
        }
        group = newer;
    }

    private void share(Group members, int slots) {
        for (int position = 0; members.self() >= 0 && position < members.size(); position++) {
            context.peers().share(members.peer(position), slots);
        }
    }

    void enqueue(Job job) {
        ArrayDeque<Job> queue = job.task instanceof Scan ? scans : operations;
        if (queue.isEmpty() || deferring) {
            wake(); // Otherwise whatever holds up the first in line will wake the slot.
        }
        queue.add(job);
    }

    void wake() {
        if (!ready) {
            ready = true;
            context.agenda().add(this);
        }
    }

    /** Starts, refuses or leaves waiting each queued task. */
    void advance() {
        ready = false;
        deferring = false;
        if (tenure != null) {
            tenure.endIfDrained();
        }
        Tenure current = tenure;
        if (current != null && current.isServing()) {
            serve(current);
        } else {
            Outcome refusal = election.refusal();
            refuse(operations, refusal);
            refuse(scans, refusal);
        }
    }

    private static void refuse(Queue<Job> queue, @Nullable Outcome refusal) {
        while (!queue.isEmpty() && (refusal != null || queue.element().outcome != null)) {
            Job job = queue.remove();
            if (refusal != null) {
                job.fail(refusal);
            }
        }
    }

    private void serve(Tenure current) {
        if (isBlocked(scans, job -> Page.tryRun(current, job))
                && current.intents().holdsAny()
                && Page.isReady(current)) {
            return; // A steady stream of intents would starve the scan.
        }
        if (isBlocked(operations, job -> Execution.tryRun(current, job))
                && !current.keys().isSwept()) {
            prefetch(current);
        }
    }

    /** Those behind the first need their keys settled too, and that can happen side by side. */
    private void prefetch(Tenure current) {
        Agenda agenda = context.agenda();
        Iterator<Job> queued = operations.iterator();
        queued.next();
        for (int left = JOBS_PREFETCHED;
                left > 0 && queued.hasNext() && agenda.budget().hasTime();
                left--) {
            Job job = queued.next();
            if (!job.prefetched && job.outcome == null && !agenda.budget().defers(job)) {
                Execution.prefetch(current, job);
                agenda.budget().charge(job, 0, 0);
            }
        }
    }

    /** Runs the queue as far as the turn allows, and returns whether it stopped at a job that must wait for the slot. */
    private boolean isBlocked(Queue<Job> queue, Function<Job, Progress> attempt) {
        Agenda agenda = context.agenda();
        for (Job job; (job = queue.peek()) != null; ) {
            if (job.outcome != null) {
                queue.remove();
            } else if (agenda.budget().defers(job)) {
                if (!sendPausedToBack(queue)) {
                    break;
                }
            } else if (!agenda.budget().hasTime()) {
                wake();
                break;
            } else {
                Progress progress = attempt.apply(job);
                if (progress == Progress.STARTED) {
                    queue.remove();
                }
                long written = isOverwritten(job, queue.peek()) ? 0 : job.writtenBytes;
                if (agenda.budget().charge(job, written, job.replyBytes) || progress == Progress.YIELDED) {
                    sendPausedToBack(queue);
                } else if (progress == Progress.BLOCKED) {
                    job.waited = true;
                    return true;
                }
            }
        }
        return false;
    }

    /** Of the writes to one key in a turn only the last travels, so a run of them is charged for its bytes once. */
    private static boolean isOverwritten(Job job, @Nullable Job next) {
        return job.stamped
                && next != null
                && next.client == job.client
                && job.keys.size() == 1
                && job.keys.equals(next.keys)
                && ((Operation) next.task).access() != Operation.Access.READ;
    }

    /** Keeps each client's order, and returns whether any job is left in front. */
    private boolean sendPausedToBack(Queue<Job> queue) {
        List<Job> paused = new ArrayList<>();
        for (int left = queue.size(); left > 0; left--) {
            Job job = queue.remove();
            (context.agenda().budget().defers(job) ? paused : queue).add(job);
        }
        boolean others = !queue.isEmpty();
        deferring |= queue.addAll(paused);
        return others;
    }

    boolean isIdle() {
        return operations.isEmpty() && scans.isEmpty();
    }

    public int number() {
        return replica.slot();
    }

    public Context context() {
        return context;
    }

    public Replica replica() {
        return replica;
    }

    public Election election() {
        return election;
    }

    /** Returns the members of the newest entry, if there is one. */
    public @Nullable Group group() {
        return group;
    }

    /** Returns this node's term as coordinator, if it has one. */
    public @Nullable Tenure tenure() {
        return tenure;
    }

    void setTenure(@Nullable Tenure next) {
        tenure = next;
    }
}
