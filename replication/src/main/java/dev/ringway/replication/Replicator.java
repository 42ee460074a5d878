package dev.ringway.replication;

import dev.ringway.hash.SplitMix;
import dev.ringway.replication.coordinator.Agenda;
import dev.ringway.replication.coordinator.Context;
import dev.ringway.replication.coordinator.Election;
import dev.ringway.replication.coordinator.Jobs;
import dev.ringway.replication.coordinator.Requests;
import dev.ringway.replication.coordinator.Slot;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import dev.ringway.replication.host.Network;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.host.Storage;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Envelope;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.operation.Task;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.peer.Peers;
import dev.ringway.replication.repair.Repairs;
import dev.ringway.replication.replica.Acceptor;
import dev.ringway.replication.replica.Disk;
import dev.ringway.replication.replica.Replica;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in the protocol, for all slots: a state machine with no threads, clock, randomness or I/O of its own.
 *
 * <p>The host drives it from one thread, in turns. A turn is {@link #tick}, then any of {@link #learn}, {@link
 * #suspects}, {@link #receive}, {@link #receiving}, {@link #submit} and {@link #synced}, and then {@link #flush}. There should be a turn at
 * least every 20 ms. An exception from any of these means that the storage
 * failed or an invariant broke, and the node must stop.
 */
public final class Replicator {
    private static final long MAX_EARLY_BYTES = 16 << 20;
    private static final long MILLIS_BETWEEN_DISK_CHECKS = 10;

    // A node whose disk has not answered for this many silences could open no term, so it must not stand in the way.
    private static final long HUNG_SILENCES = 5;

    private final Context context;
    private final Peers peers;
    private final Clock clock;
    private final Disk disk;
    private final RollbackGuard guard;
    private final Acceptor acceptor;
    private final Repairs repairs;
    private final List<Slot> slots;

    // What arrives before every neighbour has had the chance to expose a rollback. Past the bound it is dropped.
    private final List<Envelope> early = new ArrayList<>();
    private long earlyBytes;
    private long diskAnsweredAt;
    private long diskAskedAt;
    private boolean diskBehind;
    private boolean diskFull;
    private boolean leaving;

    /**
     * Loads the state of the slots, and no key.
     *
     * @param self the member id of this disk; not 0
     * @param seed random, and different at each start
     * @throws FormatException if the storage is of a newer format or belongs to another member
     * @throws RolledBackException if an earlier run found the storage to be rolled back
     */
    public Replicator(long self, Settings settings, Resources resources, Storage storage, Network network, long seed) {
        Counters counters = new Counters();
        clock = new Clock(2L * settings.heartbeatMillis());
        disk = new Disk(storage, self);
        guard = new RollbackGuard(disk, SplitMix.draw(seed, 1));
        peers = new Peers(self, guard.start(), settings, network, clock, counters);
        guard.recall(peers);
        acceptor = new Acceptor(disk, peers, settings.repair().chunkRecords());
        repairs = new Repairs(settings.repair(), counters);
        Requests requests = new Requests(peers, clock, counters, settings.resendMillis());
        Jobs jobs = new Jobs(settings.maxTasks());
        Context shared = new Context(
                settings,
                resources,
                clock,
                peers,
                counters,
                requests,
                jobs,
                new Agenda(resources, clock, peers),
                repairs::upkeepOf);
        context = shared;
        slots = Replica.load(disk, self, settings.slots()).stream()
                .map(replica -> new Slot(shared, replica))
                .toList();
    }

    /** Begins a turn. The wall clock only sets and judges deadlines, and may be wrong. */
    public void tick(long monotonicMillis, long wallMillis) {
        clock.advance(monotonicMillis, wallMillis);
    }

    /** Takes a slot's entry from the map. One that is not newer than the last is ignored. */
    public void learn(int slot, SlotEntry entry) {
        slots.get(slot).learn(entry);
    }

    /** Names the members that are thought to be down. That only speeds up failover and guides redirects. */
    public void suspects(Set<Long> members) {
        peers.suspect(members);
    }

    /**
     * Decodes one whole message from a peer, and changes nothing. The buffer is neither moved nor kept.
     *
     * @throws FormatException if it is damaged or of another format version
     */
    public Envelope decode(ByteBuffer message) {
        return Envelope.decode(message, slots.size());
    }

    /**
     * Takes a peer's message, which was {@code bytes} long.
     *
     * @throws RolledBackException if it shows that this node's disk has lost what it had synced
     */
    public void receive(Envelope envelope, int bytes) {
        Envelope.Header header = envelope.header();
        if (header.to() != peers.self().member() || header.from() == header.to()) {
            return; // An address can outlive the member that had it.
        }
        guard.check(header.echo());
        Peer from = peers.hear(header);
        if (context.agenda().hasStarted()) {
            envelope.messages().forEach(each -> dispatch(from, each));
        } else if (earlyBytes < MAX_EARLY_BYTES) {
            earlyBytes += bytes;
            early.add(envelope);
        }
    }

    /** Reports that part of a message from the member has arrived. On a slow link the whole may take seconds. */
    public void receiving(long member) {
        peers.hearPart(member);
    }

    private void dispatch(Peer from, Message message) {
        Slot slot = slots.get(message.slot());
        Replica replica = slot.replica();
        Election election = slot.election();
        Body body = message.body();
        if (body instanceof Body.Reply reply) {
            context.requests().receive(from, message, reply);
        } else if (body instanceof Body.Fenced) {
            if (acceptor.admits(replica, from, message)) {
                election.follow(from);
                try {
                    acceptor.serve(replica, from, message);
                } catch (Disk.NoMemoryToRead e) {
                    // As if the request had been lost. It is repeated.
                }
            }
        } else if (body instanceof Body.Entry entry) {
            slot.learn(entry.entry());
        } else if (body instanceof Body.NeedEntry) {
            acceptor.sendEntry(replica, from);
        } else if (body instanceof Body.Yield) {
            election.onYield(from);
        } else if (body instanceof Body.Refusal refusal) {
            election.onRefusal(from, message.term(), refusal.promised());
        } else if (acceptor.compareEpochs(replica, from, message) && replica.entry() != null) {
            if (body instanceof Body.Vote vote) {
                election.onVote(from, vote);
            } else {
                peers.send(from, message.reply(election.vote(from)));
            }
        }
    }

    /**
     * Queues a task. Its outcome comes from a {@link #flush}, in this turn or a later one.
     *
     * @param client any number. Clients share the turns fairly, and only the tasks of one client keep their order
     */
    public void submit(Task task, long client) {
        if (task instanceof Scan scan && (scan.from() < 0 || scan.from() >= Scan.END)) {
            throw new IllegalArgumentException("a scan cannot start at hash " + scan.from());
        }
        context.jobs().submit(slots.get(task.slot()), task, client);
    }

    /** Reports that {@link Storage#sync} has finished for this ticket and all before it. */
    public void synced(long ticket) {
        diskAnsweredAt = clock.now();
        disk.synced(ticket);
        peers.synced(disk.syncs());
    }

    /**
     * Ends a turn: runs tasks, reports outcomes, sends one message to each peer that needs one, and starts one sync.
     *
     * @return whether there is more to do at once, so that the host should not sleep before the next turn
     */
    public boolean flush() {
        Agenda agenda = context.agenda();
        Jobs jobs = context.jobs();
        diskAnsweredAt = disk.isSyncing() ? diskAnsweredAt : clock.now();
        boolean hung = clock.now() - diskAnsweredAt
                > HUNG_SILENCES * context.settings().silenceMillis();
        if (clock.now() - diskAskedAt >= MILLIS_BETWEEN_DISK_CHECKS) {
            diskAskedAt = clock.now();
            diskBehind = disk.isBehind();
        }
        peers.announce(diskFull, leaving || hung, diskBehind);
        // Time is judged after the turn's input, so that what sat in a socket is not taken for lost.
        peers.watch(peer -> slots.forEach(slot -> slot.election().doubt(peer)));
        if (startIfGreeted() || peers.takeChange()) {
            slots.forEach(slot -> slot.election().review());
        }
        clock.ring();
        context.requests().expire();
        jobs.expire(clock.now());
        jobs.deliver();
        agenda.runReady();
        boolean moreRepairs = repairs.run(clock.now(), slots);
        agenda.sendStamped();
        peers.flush();
        if (disk.hasChanges()) {
            guard.remember(peers, clock.now());
            disk.flush();
            context.counters().increment(Counter.SYNCS);
        }
        jobs.deliver();
        return moreRepairs || agenda.hasReady() || jobs.hasOutcomes();
    }

    private boolean startIfGreeted() {
        if (context.agenda().hasStarted() || !peers.allGreeted()) {
            return false;
        }
        context.agenda().start();
        for (Envelope envelope : early) {
            envelope.messages()
                    .forEach(each -> dispatch(peers.get(envelope.header().from()), each));
        }
        early.clear();
        return true;
    }

    /** Returns the member that coordinates the slot, or that should be about to; 0 if the slot has no entry. */
    public long coordinator(int slot) {
        Peer coordinator = slots.get(slot).election().coordinator();
        return coordinator == null ? 0 : coordinator.member();
    }

    /** Returns the slot's newest entry, which a peer may have brought ahead of the map. */
    public @Nullable SlotEntry entry(int slot) {
        return slots.get(slot).replica().entry();
    }

    /** Returns the handovers of the slots that this node coordinates. */
    public List<Handover> handovers() {
        List<Handover> handovers = new ArrayList<>();
        for (Slot slot : slots) {
            Tenure tenure = slot.tenure();
            if (tenure != null && tenure.group().entry().isJoint()) {
                long epoch = tenure.group().entry().epoch();
                handovers.add(new Handover(slot.number(), epoch, tenure.upkeep().copiedBytes(), tenure.hasCopied()));
            }
        }
        return handovers;
    }

    /** Limits what this node's handovers send together. 0 pauses them, and {@link Long#MAX_VALUE} is no limit. */
    public void throttleCopy(long bytesPerSecond) {
        repairs.throttleCopy(bytesPerSecond);
    }

    /** Says whether the disk is nearly full. While it is, no node stores a client's value in a slot that it holds. */
    public void diskFull(boolean full) {
        diskFull = full;
    }

    /** Finishes what has begun and yields every slot, for good. The node may stop once it coordinates none. */
    public void leave() {
        leaving = true;
    }

    public long count(Counter counter) {
        return context.counters().get(counter);
    }

    public boolean hasUnfinishedTasks() {
        return context.jobs().unfinished() > 0;
    }

    /** Looks at every slot, which takes a millisecond or more. */
    public Status status() {
        return Status.of(slots, context, repairs.hintCount());
    }
}
