package dev.ringway.store.route;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.job.Attempt;
import dev.ringway.store.job.Job;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.PeerLink;
import java.util.List;
import java.util.function.Consumer;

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

    private static final int SEQUENCE_BITS = 43;
    private static final int CLIENT_BITS = Long.SIZE - 1 - SEQUENCE_BITS;

    private ByteWriter scratch = new ByteWriter();

    /**
     * A job on its way.
     *
     * @param id is echoed in the result. Its top bits tell the sender's clients apart, or are 0 if it does not
     * @param notAfter the time on the receiver's clock after which it must not run
     * @param follows whether its client has earlier jobs in its slot, so that it must be refused if one of those was
     */
    record Order(long id, long notAfter, boolean follows, Job job) {
        static long id(long client, long sequence) {
            return (client % (1L << CLIENT_BITS)) << SEQUENCE_BITS | sequence % (1L << SEQUENCE_BITS);
        }

        long client() {
            return id >>> SEQUENCE_BITS;
        }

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

        /** Writes all but the reply's bytes, which may be too many to copy. */
        void writeHead(ByteWriter out) {
            out.count(id).count(OUTCOMES.indexOf(outcome)).count(coordinator).count(reply.length);
        }
    }

    void send(PeerLink link, Order order) {
        send(link, Kind.FORWARD, order::write, Attempt.NO_REPLY);
    }

    void send(PeerLink link, Result result) {
        send(link, Kind.RESULT, result::writeHead, result.reply);
    }

    private void send(PeerLink link, Kind kind, Consumer<ByteWriter> message, byte[] tail) {
        try {
            message.accept(scratch);
            link.send(kind, scratch.array(), scratch.length(), tail);
        } finally {
            if (scratch.length() > LARGEST_KEPT) {
                scratch = new ByteWriter();
            }
            scratch.seek(0);
        }
    }
}
