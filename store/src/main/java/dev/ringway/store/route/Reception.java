package dev.ringway.store.route;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.engine.Faults;
import dev.ringway.store.job.Attempt;
import dev.ringway.store.job.Workbench;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.route.Forwarding.Order;
import dev.ringway.store.route.Forwarding.Result;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs the jobs that peers forward. It never forwards them again: their senders know their order. */
public final class Reception {
    private static final long MOST_BACKLOG = 32 << 20;

    // Far longer than the jobs that were sent behind a refused one can be on their way.
    private static final long REFUSAL_MILLIS = 60_000;

    private final Engine engine;
    private final Workbench bench;
    private final Forwarding forwarding = new Forwarding();
    // Where a client will try a job again, and since when, oldest first. Its jobs behind that one must not get ahead.
    private final Map<Line, Long> refused = new LinkedHashMap<>();
    private int running;

    private record Line(long member, long client, int slot) {}

    public Reception(Engine engine, Workbench bench) {
        this.engine = engine;
        this.bench = bench;
    }

    /** Returns whether every job has been answered. */
    public boolean isIdle() {
        return running == 0;
    }

    public void receive(PeerLink link, ByteBuffer payload) {
        Order order = Order.read(new ByteReader(payload));
        Guest guest = new Guest(link, order);
        if (!order.follows() && !refused.isEmpty()) {
            refused.remove(guest.line);
            forgetOldRefusals();
        }
        if (!guest.mayRun()) {
            guest.report(Outcome.INTERRUPTED, Attempt.NO_REPLY);
        } else if (bench.admit(order.job())) {
            running++;
            // Below zero, to be apart from this node's own clients.
            engine.submit(order.job().toTask(bench, guest), ~(link.member() << Integer.SIZE | order.client()));
        } else {
            guest.report(Outcome.OVERLOADED, Attempt.NO_REPLY);
        }
    }

    private void forgetOldRefusals() {
        long before = Monotonic.millis() - REFUSAL_MILLIS;
        for (Iterator<Long> times = refused.values().iterator(); times.hasNext() && times.next() < before; ) {
            times.remove();
        }
    }

    private final class Guest implements Attempt {
        final PeerLink link;
        final Order order;
        final Line line;

        Guest(PeerLink link, Order order) {
            this.link = link;
            this.order = order;
            line = new Line(link.member(), order.client(), order.job().slot());
        }

        @Override
        public boolean mayRun() {
            // Replies must not pile up on a link. The sender tries again when this answer has got through.
            if (!link.isOpen() || Monotonic.millis() > order.notAfter() || link.backlog() >= MOST_BACKLOG) {
                refuse();
            }
            return refused.isEmpty() || !refused.containsKey(line);
        }

        private void refuse() {
            refused.putIfAbsent(line, Monotonic.millis());
        }

        @Override
        public void ended(Outcome outcome, byte[] reply) {
            running--;
            bench.release(order.job());
            if (outcome == Outcome.MOVED || outcome == Outcome.INTERRUPTED) {
                refuse();
            }
            try {
                report(outcome, reply);
            } catch (OutOfMemoryError e) {
                Faults.log(e);
                report(order.job().mayWrite() ? Outcome.UNKNOWN : Outcome.FAULT, NO_REPLY);
            }
        }

        void report(Outcome outcome, byte[] reply) {
            if (outcome == Outcome.FAULT) {
                // It has no number on the wire. As a reply, a node of any release passes it on and does not try again.
                report(Outcome.DONE, Failures.of(outcome, line.slot));
            } else {
                long coordinator = outcome == Outcome.MOVED ? engine.coordinator(line.slot) : 0;
                forwarding.send(link, new Result(order.id(), outcome, coordinator, reply));
            }
        }
    }
}
