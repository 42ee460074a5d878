package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.replica.Replica;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One slot on one node: its copy, who coordinates it, and the tasks that wait to start, in order of arrival. */
public final class Slot {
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
        if (queue.isEmpty()) {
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
        if (tenure != null) {
            tenure.endIfDrained();
        }
        Tenure current = tenure;
        if (current != null && current.isServing()) {
            serve(current);
        } else {
            Outcome refusal = election.refusal();
            Predicate<Job> refuse = job -> {
                if (refusal != null) {
                    job.fail(refusal);
                }
                return refusal != null;
            };
            drain(operations, refuse);
            drain(scans, refuse);
        }
    }

    private void serve(Tenure current) {
        if (!drain(scans, job -> Page.tryRun(current, job)) && current.intents().holdsAny() && Page.isReady(current)) {
            return; // A steady stream of intents would starve the scan.
        }
        if (!drain(operations, job -> Execution.tryRun(current, job))) {
            // Those behind the first need their keys settled too, and that can happen side by side.
            for (Iterator<Job> newest = operations.descendingIterator(); newest.hasNext(); ) {
                if (!Execution.prefetch(current, newest.next())) {
                    break;
                }
            }
        }
    }

    private static boolean drain(Queue<Job> queue, Predicate<Job> dispatch) {
        while (!queue.isEmpty() && (queue.element().outcome != null || dispatch.test(queue.element()))) {
            queue.remove();
        }
        return queue.isEmpty();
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
