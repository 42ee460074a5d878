package dev.ringway.store.route;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.job.Job;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.PeerLink;
import java.util.List;

/** The two messages by which a node has a peer run a job. */
final class Forwarding {
    private static final int LARGEST_KEPT = 1 << 20;
    // An outcome's place in this list is its number on the wire.
    private static final List<Outcome> OUTCOMES = List.of(
            Outcome.DONE,
            Outcome.UNKNOWN,
            Outcome.MOVED,
            Outcome.INTERRUPTED,
            Outcome.UNAVAILABLE,
            Outcome.OVERLOADED,
            Outcome.DISK_FULL,
            Outcome.TOO_LARGE);

    private ByteWriter scratch = new ByteWriter();

    /**
     * A job on its way.
     *
     * @param notAfter the time on the receiver's clock after which it must not run
     * @param follows whether earlier jobs for its slot are in flight, so that it must be refused if one of those was
     */
    record Order(long id, long notAfter, boolean follows, Job job) {
        static Order read(ByteReader in) {
            return new Order(in.count(Long.MAX_VALUE), in.count(Long.MAX_VALUE), in.flag(), Job.read(in));
        }

        void write(ByteWriter out) {
            job.write(out.count(id).count(notAfter).flag(follows));
        }
    }

    /** {@code coordinator} is the slot's, as the sender sees it. */
    @SuppressWarnings("ArrayRecordComponent") // Passed on once, and never compared.
    record Result(long id, Outcome outcome, long coordinator, byte[] reply) {
        static Result read(ByteReader in) {
            return new Result(
                    in.count(Long.MAX_VALUE),
                    OUTCOMES.get((int) in.count(OUTCOMES.size() - 1)),
                    in.count(Long.MAX_VALUE),
                    in.sized(0, Integer.MAX_VALUE));
        }

        void write(ByteWriter out) {
            out.count(id).count(OUTCOMES.indexOf(outcome)).count(coordinator).sized(reply, 0);
        }
    }

    void send(PeerLink link, Order order) {
        order.write(scratch);
        sendScratch(link, Kind.FORWARD);
    }

    void send(PeerLink link, Result result) {
        result.write(scratch);
        sendScratch(link, Kind.RESULT);
    }

    private void sendScratch(PeerLink link, Kind kind) {
        link.send(kind, scratch.array(), scratch.length());
        if (scratch.length() > LARGEST_KEPT) {
            scratch = new ByteWriter();
        }
        scratch.seek(0);
    }
}
