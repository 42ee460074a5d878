package dev.ringway.replication.coordinator;

import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.peer.Peers;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * This node's open requests, oldest first. One counter numbers requests and stamps versions, so a number also says
 * what happened before what.
 */
public final class Requests {
    private final Map<Long, Request> open = new LinkedHashMap<>();
    private final Peers peers;
    private final Clock clock;
    private final Counters counters;
    private final int resendMillis;
    private long counter;

    public Requests(Peers peers, Clock clock, Counters counters, int resendMillis) {
        this.peers = peers;
        this.clock = clock;
        this.counters = counters;
        this.resendMillis = resendMillis;
    }

    long next() {
        return ++counter;
    }

    /** Returns a number below those of all requests and stamps to come, and not below any so far. */
    long mark() {
        return counter;
    }

    /** Asks the members. If this node is among them, the caller gives its answer through {@link #answer}. */
    public void send(Request request, int members) {
        request.id = next();
        request.asked = members;
        await(request);
        transmit(request, members);
    }

    private void await(Request request) {
        request.sentAt = clock.now();
        open.put(request.id, request);
    }

    private boolean transmit(Request request, int members) {
        Body body = request.body();
        if (body != null) {
            Message message = new Message(request.slot.number(), request.term, request.id, body);
            request.group.send(peers, members, message);
        }
        return body != null;
    }

    public void receive(Peer from, Message message, Body.Reply reply) {
        Request request = open.get(message.id());
        // Numbers start again after a restart, but the term does not.
        if (request == null || request.term != message.term() || request.slot.number() != message.slot()) {
            return;
        }
        int position = request.group.positionOf(from);
        if (position >= 0) {
            Tenure tenure = request.slot.tenure();
            if (tenure != null && tenure.term() == request.term) {
                tenure.confirmations().accepted(position, request.id);
            }
            answer(request, position, reply);
        }
    }

    void answer(Request request, int position, Body.Reply reply) {
        if ((request.asked & ~request.answered & (1 << position)) == 0) {
            return;
        }
        request.answered |= 1 << position;
        if (request.isLive()) {
            request.onReply(position, reply);
        }
        if (request.answered == request.asked && open.remove(request.id) != null) {
            request.onClose();
        }
    }

    /** Repeats or drops the requests that have waited too long. */
    public void expire() {
        while (!open.isEmpty()) {
            Request oldest = open.values().iterator().next();
            if (clock.now() - oldest.sentAt < resendMillis) {
                return;
            }
            open.remove(oldest.id);
            oldest.timeouts++;
            if (oldest.isLive() && oldest.onTimeout()) {
                await(oldest);
                // A replica that is merely slow must not be buried in repeats.
                int members = oldest.asked & ~oldest.answered & ~oldest.group.congested(peers);
                boolean due = (oldest.timeouts <= 2 && !oldest.isLarge()) || oldest.timeouts % 4 == 0;
                if (due && members != 0 && transmit(oldest, members)) {
                    counters.increment(Counter.RESENDS);
                }
            } else {
                oldest.onClose();
            }
        }
    }
}
