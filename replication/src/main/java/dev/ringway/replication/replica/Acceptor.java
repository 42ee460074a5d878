package dev.ringway.replication.replica;

import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.peer.Peers;

/** Answers coordinators. Every request passes the fence, and no reply leaves before what it shows is durable. */
public final class Acceptor {
    // A disk this far behind is hung. Ignoring requests bounds the replies that wait for it.
    private static final int MAX_WAITING_REPLIES = 500_000;

    private final Disk disk;
    private final Peers peers;
    private final int chunkRecords;

    public Acceptor(Disk disk, Peers peers, int chunkRecords) {
        this.disk = disk;
        this.peers = peers;
        this.chunkRecords = chunkRecords;
    }

    /** Returns whether the message's epoch is the replica's own. If not, whichever side is behind gets the entry. */
    public boolean compareEpochs(Replica replica, Peer from, Message message) {
        long epoch = Term.epoch(message.term());
        if (epoch > replica.epoch()) {
            peers.send(from, Message.notice(replica.slot(), new Body.NeedEntry()));
        } else if (epoch < replica.epoch()) {
            sendEntry(replica, from);
        }
        return epoch == replica.epoch();
    }

    public void sendEntry(Replica replica, Peer to) {
        SlotEntry entry = replica.entry();
        if (entry != null) {
            peers.send(to, Message.notice(replica.slot(), new Body.Entry(entry)));
        }
    }

    /** Returns whether the request may be served, and refuses it if its term is over. An older epoch may go on. */
    public boolean admits(Replica replica, Peer from, Message request) {
        if (!compareEpochs(replica, from, request) && Term.epoch(request.term()) > replica.epoch()) {
            return false;
        }
        if (disk.backlog() > MAX_WAITING_REPLIES) {
            return false;
        }
        if (request.term() < replica.promised()) {
            reply(replica, from, request, new Body.Refusal(replica.promised()));
            return false;
        }
        return replica.isMember();
    }

    /** Serves a request that was admitted. */
    public void serve(Replica replica, Peer from, Message request) {
        long previous = replica.promised();
        replica.promise(request.term());
        Body body = request.body();
        if (body instanceof Body.Store store) {
            replica.store(store.key(), store.record());
            reply(replica, from, request, Body.ACK);
        } else if (body instanceof Body.Confirm) {
            replica.whenPromiseSynced(() -> peers.send(from, request.reply(Body.ACK)));
        } else if (body instanceof Body.Read read) {
            KeyRecord record = replica.read(read.key());
            KeyRecord newer = record.version().isAbove(read.known()) ? record : KeyRecord.ABSENT;
            reply(replica, from, request, new Body.Found(record.sighting(), newer));
        } else if (body instanceof Body.Claim claim) {
            boolean newer = replica.intentVersion().isAbove(claim.intent());
            KeyRecord intent = newer ? replica.read(Key.intentOf(replica.slot())) : KeyRecord.ABSENT;
            reply(replica, from, request, new Body.Promise(previous, intent));
        } else if (body instanceof Body.Compare compare) {
            reply(replica, from, request, compare(replica, compare));
        } else if (body instanceof Body.Erase erase) {
            replica.erase(erase.key(), erase.version());
        }
    }

    private Body compare(Replica replica, Body.Compare theirs) {
        Summary summary = replica.summary();
        if (summary != null
                && theirs.range().equals(HashRange.ALL)
                && summary.digest().equals(theirs.digest())) {
            return Body.ACK;
        }
        Chunk chunk = replica.read(theirs.range(), 2 * chunkRecords);
        if (chunk.range().equals(theirs.range()) && Digest.of(chunk.rows()).equals(theirs.digest())) {
            return Body.ACK;
        }
        // Where one side has twice the keys of the other, half of them differ, so digests would save little.
        int records = chunk.rows().size();
        boolean alike = records <= 2L * theirs.records() && theirs.records() <= 2L * records;
        if (alike
                && records > Math.min(HashRange.FANOUT, chunkRecords / 2)
                && chunk.range().canSplit()) {
            return new Body.Split(chunk.range(), chunk.children());
        }
        return new Body.Listing(
                chunk.range(),
                chunk.rows().stream()
                        .map(row -> new Body.Listed(row.key(), row.record().sighting(), row.size()))
                        .toList());
    }

    private void reply(Replica replica, Peer to, Message request, Body answer) {
        Message reply = request.reply(answer);
        replica.whenSynced(() -> peers.send(to, reply));
    }
}
