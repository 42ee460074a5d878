package dev.ringway.store.route;

import dev.ringway.net.transport.Loop;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.job.Attempt;
import dev.ringway.store.job.Job;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.route.Forwarding.Order;
import dev.ringway.store.route.Forwarding.Result;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/**
 * Sends jobs to peers, and waits for their results.
 *
 * <p>A write that gets no result has an unknown outcome. It could still be lying in a socket or in a paused process,
 * and run after its client has gone on to write the key again. So each job carries a time on the receiver's own clock
 * after which it must not start, and the client hears "unknown" only once that time has surely passed.
 */
final class Forwarder {
    private static final long VALID_MILLIS = 800;
    // A job is valid for longer by the time that it, and what waits before it, would take on a link of 32 Mbit/s.
    private static final long BYTES_A_MILLI = 4000;
    // Allows for clocks that run at slightly different rates.
    private static final long MARGIN_MILLIS = 20;
    private static final long FRESH_MILLIS = 600;
    private static final long SILENCE_MILLIS = 1000;
    // Longer than a coordinator takes to give up.
    private static final long PATIENCE_MILLIS = 8000;
    private static final long REVIEW_MILLIS = 25;
    private static final long MOST_BACKLOG = 32 << 20;

    private final Loop loop;
    private final Mesh mesh;
    private final IntToLongFunction coordinators;
    private final Hints hints;
    private final Forwarding forwarding = new Forwarding();
    private final Map<Long, Sent> unanswered = new HashMap<>();
    private boolean reviewDue;
    private long sent;

    /** Takes what a peer that refused a job says of the slot's coordinator. */
    interface Hints {
        void note(int slot, long coordinator);
    }

    /** An attempt on a peer. */
    interface Remote extends Attempt {
        /** Is called in place of {@link #ended} if the peer fell silent over a job that has had no effect. */
        void lost();
    }

    private record Sent(long id, PeerLink link, Job job, Remote attempt, long voidAt) {
        boolean mayTakeEffect() {
            return job.mayWrite() && !link.hasLeft();
        }
    }

    Forwarder(Loop loop, Mesh mesh, IntToLongFunction coordinators, Hints hints) {
        this.loop = loop;
        this.mesh = mesh;
        this.coordinators = coordinators;
        this.hints = hints;
        mesh.on(Kind.RESULT, this::receive);
    }

    boolean reaches(long member) {
        PeerLink link = mesh.linkTo(member);
        return link != null && Monotonic.millis() - link.heardAt() < SILENCE_MILLIS;
    }

    boolean canSend(long member) {
        PeerLink link = mesh.linkTo(member);
        return link != null
                && link.pulse() >= 0
                && Monotonic.millis() - link.pulseHeardAt() < FRESH_MILLIS
                && link.backlog() < MOST_BACKLOG;
    }

    /**
     * Sends a job to a member that {@link #canSend} has just allowed. The attempt ends in a later call.
     *
     * @param extraMillis how much longer than usual it may take to start
     */
    void send(long member, Job job, long client, boolean follows, long extraMillis, Remote attempt) {
        PeerLink link = Objects.requireNonNull(mesh.linkTo(member));
        long id = Order.id(client, ++sent);
        long valid = VALID_MILLIS + extraMillis + (link.backlog() + job.bytes()) / BYTES_A_MILLI;
        forwarding.send(link, new Order(id, link.pulse() + valid, follows, job));
        unanswered.put(id, new Sent(id, link, job, attempt, link.pulseHeardAt() + valid + MARGIN_MILLIS));

        reviewLater();
    }

    long sent() {
        return sent;
    }

    private void receive(PeerLink link, ByteBuffer payload) {
        Result result = Result.read(new ByteReader(payload));
        Sent order = unanswered.remove(result.id());
        if (order == null) {
            return; // It was given up.
        }
        if (result.outcome() == Outcome.MOVED) {
            hints.note(order.job.slot(), result.coordinator());
        }
        order.attempt.ended(result.outcome(), result.reply());
    }

    private void reviewLater() {
        if (!reviewDue && !unanswered.isEmpty()) {
            reviewDue = true;
            loop.schedule(REVIEW_MILLIS, this::review);
        }
    }

    private void review() {
        reviewDue = false;
        long now = Monotonic.millis();
        List<Sent> lost =
                unanswered.values().stream().filter(order -> isLost(order, now)).toList();
        for (Sent order : lost) {
            unanswered.remove(order.id);
            if (order.mayTakeEffect()) {
                order.attempt.ended(Outcome.UNKNOWN, Attempt.NO_REPLY);
            } else if (order.link.hasLeft()) {
                order.attempt.ended(Outcome.MOVED, Attempt.NO_REPLY);
            } else {
                order.attempt.lost();
            }
        }
        reviewLater();
    }

    private boolean isLost(Sent order, long now) {
        if (now <= order.voidAt && order.mayTakeEffect()) {
            return false;
        }
        PeerLink link = order.link;
        return !link.isOpen()
                || now > order.voidAt + PATIENCE_MILLIS
                || (now - link.heardAt() > SILENCE_MILLIS
                        && coordinators.applyAsLong(order.job.slot()) != link.member());
    }
}
