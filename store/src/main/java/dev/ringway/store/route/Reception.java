package dev.ringway.store.route;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.job.Attempt;
import dev.ringway.store.job.Workbench;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.route.Forwarding.Order;
import dev.ringway.store.route.Forwarding.Result;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Runs the jobs that peers forward. It never forwards them again: their senders know their order. */
public final class Reception {
    private static final long MOST_BACKLOG = 128 << 20;

    private final Engine engine;
    private final Workbench bench;
    private final Forwarding forwarding = new Forwarding();
    // For each member, the slots in which it will try a job again. Those behind that job must not get ahead of it.
    private final Map<Long, BitSet> refusing = new HashMap<>();

    private int running;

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
        Guest guest = new Guest(link, order, refusing.computeIfAbsent(link.member(), member -> new BitSet()));
        if (!order.follows()) {
            guest.refused.clear(order.job().slot());
        }
        if (!guest.mayRun()) {
            guest.report(Outcome.INTERRUPTED, Attempt.NO_REPLY);
        } else if (link.backlog() < MOST_BACKLOG && bench.admit(order.job())) {
            running++;
            engine.submit(order.job().toTask(bench, guest));
        } else {
            guest.report(Outcome.OVERLOADED, Attempt.NO_REPLY);
        }
    }

    private final class Guest implements Attempt {
        final PeerLink link;
        final Order order;
        final BitSet refused;

        Guest(PeerLink link, Order order, BitSet refused) {
            this.link = link;
            this.order = order;
            this.refused = refused;
        }

        @Override
        public boolean mayRun() {
            int slot = order.job().slot();
            if (!link.isOpen() || Monotonic.millis() > order.notAfter()) {
                refused.set(slot);
            }
            return !refused.get(slot);
        }

        @Override
        public void ended(Outcome outcome, byte[] reply) {
            running--;
            bench.release(order.job());
            if (outcome == Outcome.MOVED || outcome == Outcome.INTERRUPTED) {
                refused.set(order.job().slot());
            }
            report(outcome, reply);
        }

        void report(Outcome outcome, byte[] reply) {
            long coordinator =
                    outcome == Outcome.MOVED ? engine.coordinator(order.job().slot()) : 0;
            forwarding.send(link, new Result(order.id(), outcome, coordinator, reply));
        }
    }
}
