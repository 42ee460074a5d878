package dev.ringway.replication.peer;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import dev.ringway.replication.host.Network;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.message.Envelope.Header;
import dev.ringway.replication.message.Envelope.Progress;
import dev.ringway.replication.message.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gathers each turn's messages into one envelope a peer, and judges from the envelopes that arrive who is up. Liveness
 * is per member and not per slot, so an idle slot costs nothing.
 */
public final class Peers {
    private static final int ENVELOPE_BYTES = 1 << 20;

    private final Map<Long, Peer> others = new LinkedHashMap<>();
    private final List<Peer> queued = new ArrayList<>();
    private final Peer self;
    private final Settings settings;
    private final Network network;
    private final Clock clock;
    private final Counters counters;
    private Progress progress;
    private long watchedAt = Clock.NEVER;
    private boolean changed;

    public Peers(long member, Progress start, Settings settings, Network network, Clock clock, Counters counters) {
        this.self = new Peer(member);
        this.progress = start;
        this.settings = settings;
        this.network = network;
        this.clock = clock;
        this.counters = counters;
        self.up = true;
    }

    public Peer self() {
        return self;
    }

    public Peer get(long member) {
        return member == self.member() ? self : others.computeIfAbsent(member, Peer::new);
    }

    /** Counts one slot more or fewer that this node shares with the peer. */
    public void share(Peer peer, int slots) {
        if (peer.sharedSlots == 0 && !peer.up) {
            peer.heardBothWaysAt = clock.now();
            judge(peer);
            queue(peer);
        }
        peer.sharedSlots += slots;
    }

    public void suspect(Set<Long> members) {
        members.stream().sorted().forEach(this::get);
        others.values().forEach(peer -> peer.suspect = members.contains(peer.member()));
    }

    public void announce(boolean full, boolean leaving, boolean behind) {
        if (behind != self.behind) {
            self.behind = behind;
            others.values().stream().filter(Peer::isUp).forEach(this::queue);
        }
        if (full != self.full || leaving != self.leaving) {
            self.full = full;
            self.leaving = leaving;
            changed = true;
            others.values().stream().filter(Peer::isUp).forEach(this::queue);
        }
    }

    /** Returns whether the disk of this node, or of a peer that is up, is full. */
    public boolean anyFull() {
        boolean any = self.full;
        for (Peer peer : others.values()) {
            any |= peer.full && peer.up;
        }
        return any;
    }

    public void synced(long syncs) {
        progress = new Progress(progress.boot(), syncs);
    }

    /** Takes note of an envelope, and returns its sender. */
    public Peer hear(Header header) {
        Peer peer = get(header.from());
        long now = clock.now();
        boolean restarted = header.progress().boot() != peer.boot;
        if (restarted || !hears(peer)) {
            queue(peer);
            peer.upSince = now;
        }
        peer.lostSome |= restarted || header.sequence() != peer.sequenceHeard + 1;
        peer.boot = header.progress().boot();
        peer.sequenceHeard = header.sequence();
        peer.heardAt = now;
        if (header.has(Header.HEARS_YOU)) {
            peer.heardBothWaysAt = now;
        }
        if (header.has(Header.NEIGHBOUR)) {
            peer.wantedHeartbeatsAt = now;
        }
        if (header.progress().syncs() > peer.furthest.syncs()) {
            peer.furthest = header.progress();
        }
        changed |= peer.leaving != header.has(Header.LEAVING);
        peer.leaving = header.has(Header.LEAVING);
        peer.full = header.has(Header.DISK_FULL);
        peer.behind = header.has(Header.BEHIND);
        judge(peer);
        return peer;
    }

    /** Keeps a peer up while its heartbeats wait behind something long. */
    public void hearPart(long member) {
        Peer peer = get(member);
        if (peer.up && peer.heardAt != Clock.NEVER) {
            peer.heardAt = clock.now();
            peer.heardBothWaysAt = clock.now();
        }
    }

    public boolean isCongested(Peer peer) {
        return network.isCongested(peer.member());
    }

    /** Returns whether the storage of this node, or of a peer that is up, needs a rest from large writes. */
    public boolean anyBehind() {
        return self.behind || others.values().stream().anyMatch(peer -> peer.up && peer.behind);
    }

    public boolean anyCongested() {
        return others.values().stream().anyMatch(peer -> peer.up && isCongested(peer));
    }

    /** Notices silence, queues heartbeats, and names each peer from which something may have been lost. */
    public void watch(Consumer<Peer> doubt) {
        long now = clock.now();
        if (now - watchedAt < settings.heartbeatMillis() / 5) {
            return;
        }
        watchedAt = now;
        for (Peer peer : others.values()) {
            judge(peer);
            boolean neighbour = peer.sharedSlots > 0 || now - peer.wantedHeartbeatsAt < settings.silenceMillis();
            if (neighbour && now - peer.sentAt >= settings.heartbeatMillis()) {
                queue(peer);
            }
            if (peer.lostSome && now - peer.doubtedAt >= settings.resendMillis()) {
                peer.lostSome = false;
                peer.doubtedAt = now;
                doubt.accept(peer);
            }
        }
    }

    private void judge(Peer peer) {
        peer.leaving &= hears(peer); // One that shares no slot with this node will not say that it is back.
        long patience = peer.suspect ? settings.suspectSilenceMillis() : settings.silenceMillis();
        boolean up = clock.now() - peer.heardBothWaysAt < patience;
        if (up != peer.up) {
            peer.up = up;
            peer.upSince = clock.now();
            peer.outages += up ? 0 : 1;
            changed = true;
        }
    }

    private boolean hears(Peer peer) {
        return clock.now() - peer.heardAt < settings.silenceMillis();
    }

    /** Returns whether any member has come, gone or begun to leave since the last call. */
    public boolean takeChange() {
        boolean result = changed;
        changed = false;
        return result;
    }

    /** Returns whether every neighbour has been heard once, or has had its time. */
    public boolean allGreeted() {
        return others.values().stream().noneMatch(peer -> peer.up && peer.heardAt == Clock.NEVER);
    }

    public List<Long> neighboursDown() {
        return others.values().stream()
                .filter(peer -> peer.sharedSlots > 0 && !peer.up)
                .map(Peer::member)
                .toList();
    }

    public void send(Peer peer, Message message) {
        ByteWriter outbox = queue(peer);
        int before = outbox.length();
        try {
            message.write(outbox);
        } catch (OutOfMemoryError e) {
            outbox.seek(before); // Any message may be lost, and its request is repeated.
        }
        if (outbox.length() >= ENVELOPE_BYTES) {
            post(peer, outbox);
        }
    }

    public void flush() {
        for (Peer peer : queued) {
            post(peer, outbox(peer));
            peer.queued = false;
        }
        queued.clear();
    }

    private ByteWriter queue(Peer peer) {
        if (!peer.queued) {
            peer.queued = true;
            queued.add(peer);
        }
        return outbox(peer);
    }

    private static ByteWriter outbox(Peer peer) {
        if (peer.outbox == null) {
            peer.outbox = new ByteWriter();
            peer.outbox.seek(Header.BYTES);
        }
        return peer.outbox;
    }

    private void post(Peer peer, ByteWriter outbox) {
        int flags = (hears(peer) ? Header.HEARS_YOU : 0)
                | (peer.sharedSlots > 0 ? Header.NEIGHBOUR : 0)
                | (self.full ? Header.DISK_FULL : 0)
                | (self.behind ? Header.BEHIND : 0)
                | (self.leaving ? Header.LEAVING : 0);
        int length = outbox.length();
        outbox.seek(0);
        new Header(flags, self.member(), peer.member(), ++peer.sequenceSent, progress, peer.furthest).write(outbox);
        network.send(peer.member(), outbox.array(), length);
        peer.sentAt = clock.now();
        counters.increment(Counter.MESSAGES_SENT);
        counters.add(Counter.BYTES_SENT, length);
        if (length > 2 * ENVELOPE_BYTES) {
            peer.outbox = null; // One huge value must not keep its buffer for good.
        }
    }

    /** Encodes how far each peer's disk has been seen to get. */
    public byte[] memories() {
        ByteWriter out = new ByteWriter();
        others.values().forEach(peer -> peer.furthest.write(out.int64(peer.member())));
        return out.toBytes();
    }

    public void recall(byte[] memories) {
        for (ByteReader in = new ByteReader(memories); in.hasMore(); ) {
            Peer peer = get(in.int64());
            peer.furthest = Progress.read(in);
        }
    }
}
