package dev.ringway.store.route;

import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Loop;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.engine.Faults;
import dev.ringway.store.job.Job;
import dev.ringway.store.job.Page;
import dev.ringway.store.job.Workbench;
import dev.ringway.store.peer.Mesh;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs each job at its slot's coordinator, here or on a peer, and tries again after a refusal.
 *
 * <p>A caller's jobs in a slot keep their order, because all that are in flight are at one node. When the coordinator changes or
 * refuses one, the rest wait until those in flight have ended, and then go in their first order. Everything here runs on
 * the node's loop.
 */
public final class Router {
    private static final long PATIENCE_MILLIS = 5000;
    private static final long RETRY_MILLIS = 5;
    private static final long HINT_MILLIS = 1000;

    // A refusal that took this long is from a coordinator that is alive, and had no time for the job yet.
    private static final long BUSY_MILLIS = 400;

    // The job itself may be what ends its coordinators.
    private static final int MOST_LOSSES = 2;

    private final Loop loop;
    private final Engine engine;
    private final Workbench bench;
    private final Forwarder forwarder;
    private final long[] hints = new long[SlotTable.SLOTS];
    private final long[] hintsUntil = new long[SlotTable.SLOTS];
    private final Traffic traffic = new Traffic();
    private List<Lane> stalled = new ArrayList<>();
    private boolean retryDue;
    private long calls;
    private long callers;

    public Router(Loop loop, Engine engine, Mesh mesh, Workbench bench) {
        this.loop = loop;
        this.engine = engine;
        this.bench = bench;

        forwarder = new Forwarder(loop, mesh, this::coordinator, this::noteHint);
    }

    /** Gives {@code answer} the job's reply or an error, once, and perhaps before this returns. */
    public void submit(Job job, Caller caller, Consumer<byte[]> answer) {
        submit(job, caller, () -> true, answer);
    }

    /** As the other, but a read that is no longer {@code wanted} may end in an error instead of running. */
    public void submit(Job job, Caller caller, BooleanSupplier wanted, Consumer<byte[]> answer) {
        if (!bench.admit(job)) {
            traffic.failed(Outcome.OVERLOADED);
            answer.accept(Failures.of(Outcome.OVERLOADED, job.slot()));
            return;
        }
        if (caller.number == 0) {
            caller.number = ++callers;
        }
        Call call = new Call(job, caller, wanted, answer);
        if (call.lane.waiting != null || !call.tryToSend()) {
            call.park();
        }
    }

    /** Returns whether a caller that has unanswered jobs should wait for them before it gives more. */
    public boolean isCrowded() {
        return bench.isCrowded();
    }

    /** Returns the member to send a slot's jobs to. */
    public long coordinator(int slot) {
        if (hints[slot] != 0 && (engine.beginTurn() > hintsUntil[slot] || !forwarder.reaches(hints[slot]))) {
            hints[slot] = 0;
        }
        return hints[slot] != 0 ? hints[slot] : engine.coordinator(slot);
    }

    /** A node that holds no copy of a slot hears of a stand-in only from those that do. */
    private void noteHint(int slot, long member) {
        SlotEntry entry = engine.entry(slot);
        if (entry == null || entry.positionOf(engine.self()) < 0) {
            hints[slot] = member;
            hintsUntil[slot] = engine.beginTurn() + HINT_MILLIS;
        }
    }

    /** Returns whether a member is this one, or has been heard from just now. */
    public boolean reaches(long member) {
        return member == engine.self() || forwarder.reaches(member);
    }

    /** Returns how many jobs this node has sent to peers. */
    public long forwarded() {
        return forwarder.sent();
    }

    public Traffic traffic() {
        return traffic;
    }

    private void stall(Lane lane) {
        stalled.add(lane);
        if (!retryDue) {
            retryDue = true;
            loop.schedule(RETRY_MILLIS, () -> {
                List<Lane> due = stalled;
                stalled = new ArrayList<>();
                retryDue = false;
                due.forEach(this::resume);
            });
        }
    }

    private void resume(Lane lane) {
        Queue<Call> waiting = lane.waiting;
        boolean drained = lane.inFlight == 0;
        long now = engine.beginTurn();
        while (waiting != null && !waiting.isEmpty()) {
            // Taken out first, since an answer may bring the next job for this slot.
            Call call = waiting.remove();
            if (!call.mayRun()) {
                call.finish(Failures.of(Outcome.INTERRUPTED, lane.slot));
            } else if (call.isOvertaken()) {
                call.fail(Outcome.INTERRUPTED);
            } else if (now > call.deadline) {
                call.fail(Outcome.UNAVAILABLE);
            } else if (!drained || !call.tryToSend()) {
                waiting.add(call);
                stall(lane);
                return;
            }
        }
        lane.waiting = null;
    }

    /** One caller's unanswered jobs in one slot. */
    static final class Lane {
        final int slot;
        long target;
        int inFlight;
        long lastEffective;
        int unanswered;

        private @Nullable Queue<Call> waiting;

        Lane(int slot) {
            this.slot = slot;
        }
    }

    private final class Call implements Forwarder.Remote {
        final long number = ++calls;

        final long began = System.nanoTime();
        final Job job;
        final Lane lane;
        final Caller caller;
        final BooleanSupplier wanted;
        final Consumer<byte[]> answer;
        long deadline = engine.beginTurn() + PATIENCE_MILLIS;
        long sentAt;
        long doneBefore;
        long extraMillis;
        int losses;

        Call(Job job, Caller caller, BooleanSupplier wanted, Consumer<byte[]> answer) {
            this.wanted = wanted;
            this.job = job;
            this.caller = caller;
            this.answer = answer;
            Lane open = caller.lanes.get(job.slot());
            if (open == null) {
                open = new Lane(job.slot());
                caller.lanes.put(job.slot(), open);
            }
            lane = open;
            lane.unanswered++;
        }

        boolean tryToSend() {
            long target = coordinator(lane.slot);
            boolean follows = lane.inFlight > 0;
            if (follows && target != lane.target) {
                return false;
            }
            if (target == engine.self()) {
                engine.submit(job.toTask(bench, this), caller.number);
            } else if (!forwarder.canSend(target)) {
                return false;
            } else {
                Address redirect = caller.redirect(target);
                if (redirect != null) {
                    finish(Failures.error("MOVED " + lane.slot + " " + Directory.endpoint(redirect)));
                    return true;
                }
                try {
                    forwarder.send(target, job, caller.number, follows, extraMillis, this);
                } catch (OutOfMemoryError e) {
                    Faults.log(e);
                    fail(Outcome.OVERLOADED);
                    return true;
                }
            }
            sentAt = engine.beginTurn();
            doneBefore = caller.done;
            lane.target = target;
            lane.inFlight++;
            return true;
        }

        void park() {
            if (lane.waiting == null) {
                lane.waiting = new PriorityQueue<>(Comparator.comparingLong(call -> call.number));
                stall(lane);
            }
            lane.waiting.add(this);
        }

        /** Returns whether a later job of its caller may have run in this slot, so that it is too late for this one. */
        boolean isOvertaken() {
            return lane.lastEffective > number;
        }

        @Override
        public boolean mayRun() {
            return wanted.getAsBoolean() || job.mayWrite();
        }

        @Override
        public void ended(Outcome outcome, byte[] reply) {
            lane.inFlight--;
            if (!outcome.refused()) {
                lane.lastEffective = Math.max(lane.lastEffective, number);
                caller.done++;
            }
            switch (outcome) {
                case DONE -> finish(reply);
                case MOVED -> park();
                case INTERRUPTED -> {
                    allowForBusyCoordinator();
                    park();
                }
                default -> fail(outcome);
            }
        }

        /** Waiting behind the caller's other jobs is no failure. A job that was too slow by itself gets longer next time. */
        private void allowForBusyCoordinator() {
            long now = engine.beginTurn();
            boolean behindOthers = caller.done > doneBefore;
            if (behindOthers || now - sentAt >= BUSY_MILLIS) {
                deadline = now + PATIENCE_MILLIS;
                extraMillis = behindOthers ? 0 : 2 * (now - sentAt);
            }
        }

        @Override
        public void lost() {
            lane.inFlight--;
            if (++losses < MOST_LOSSES) {
                park();
            } else {
                fail(Outcome.INTERRUPTED);
            }
        }

        void fail(Outcome outcome) {
            traffic.failed(outcome);
            finish(Failures.of(outcome, lane.slot));
        }

        private void finish(byte[] reply) {
            bench.release(job);
            if (--lane.unanswered == 0) {
                caller.lanes.remove(lane.slot);
            }
            // One SCAN or DBSIZE is thousands of pages.
            if (!(job instanceof Page)) {
                traffic.ended(System.nanoTime() - began);
            }
            try {
                answer.accept(reply);
            } catch (RuntimeException | OutOfMemoryError e) {
                Faults.log(e);
                caller.lostReply();
            }
        }
    }
}
