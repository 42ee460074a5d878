package dev.ringway.replication.coordinator;

import dev.ringway.replication.message.Body;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Holds reads until a quorum has accepted the term in requests sent after they arrived. There are no leases, so no
 * clock bears on it. Any request counts, and one {@link Body.Confirm} a turn serves all the slot's reads.
 */
final class Confirmations {
    private final Tenure tenure;

    // For each position, the newest request that it has accepted.
    private final long[] accepted;
    private final Queue<Waiter> waiters = new ArrayDeque<>(1);
    private boolean wanted;

    Confirmations(Tenure tenure) {
        this.tenure = tenure;
        accepted = new long[tenure.group().size()];
        // The term runs reads only while this node's own promise is still to it.
        accepted[tenure.group().self()] = Long.MAX_VALUE;
    }

    void await(Job job) {
        if (!isConfirmedSince(job.arrival)) {
            waiters.add(new Waiter(job.arrival, job.await()));
            wanted = true;
            tenure.sendLater();
        }
    }

    void accepted(int position, long requestId) {
        accepted[position] = Math.max(accepted[position], requestId);
        while (!waiters.isEmpty() && isConfirmedSince(waiters.element().arrival)) {
            waiters.remove().confirmed.run();
        }
    }

    private boolean isConfirmedSince(long arrival) {
        int members = 0;
        for (int position = 0; position < accepted.length; position++) {
            members |= accepted[position] > arrival ? 1 << position : 0;
        }
        return tenure.group().quorum().isMetBy(members);
    }

    void flush() {
        if (wanted) {
            wanted = false;
            Group group = tenure.group();
            tenure.context().requests().send(new Round(), group.quorum().all() & ~(1 << group.self()));
        }
    }

    private record Waiter(long arrival, Runnable confirmed) {}

    private final class Round extends Request {
        Round() {
            super(tenure);
        }

        @Override
        protected Body.Fenced body() {
            return Body.CONFIRM;
        }

        @Override
        protected boolean isLive() {
            return !tenure.hasEnded();
        }

        @Override
        protected void onReply(int position, Body.Reply reply) {
            // Every reply has reached accepted() already.
        }

        @Override
        protected boolean onTimeout() {
            return !isConfirmedSince(id - 1);
        }
    }
}
