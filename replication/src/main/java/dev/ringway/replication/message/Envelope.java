package dev.ringway.replication.message;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What one member sends another in one turn: a header, then messages up to the end. With none it is a heartbeat. */
public record Envelope(Header header, List<Message> messages) {
    public static final int FORMAT = 1;

    /**
     * Decodes all of it, so that nothing of a damaged envelope is acted on.
     *
     * @throws FormatException if it is damaged or of another format version
     */
    public static Envelope decode(ByteBuffer bytes, int slots) {
        ByteReader in = new ByteReader(bytes);
        Header header = Header.read(in);
        List<Message> messages = new ArrayList<>();
        while (in.hasMore()) {
            messages.add(Message.read(in, slots));
        }
        return new Envelope(header, messages);
    }

    /**
     * How far a disk had got.
     *
     * @param boot names one run of the member's process
     * @param syncs how many syncs the disk had finished over its whole life
     */
    public record Progress(long boot, long syncs) {
        public static final Progress NONE = new Progress(0, 0);

        public static Progress read(ByteReader in) {
            return new Progress(in.int64(), in.int64());
        }

        public void write(ByteWriter out) {
            out.int64(boot).int64(syncs);
        }
    }

    /**
     * Who speaks to whom, and in what state.
     *
     * @param sequence counts the envelopes to this receiver in this boot, so that a loss shows
     * @param echo the furthest that the sender has seen the receiver's disk get
     */
    public record Header(int flags, long from, long to, long sequence, Progress progress, Progress echo) {
        public static final int BYTES = 58;

        /** The sender has heard the receiver lately. */
        public static final int HEARS_YOU = 1;

        /** The two share a slot, so the sender wants heartbeats. */
        public static final int NEIGHBOUR = 2;

        public static final int DISK_FULL = 4;

        /** The sender is about to stop, or its disk hangs, so it will claim nothing. */
        public static final int LEAVING = 8;

        /** The sender's storage needs a rest from large writes. */
        public static final int BEHIND = 16;

        static Header read(ByteReader in) {
            int format = in.int8();
            if (format != FORMAT) {
                throw new FormatException(
                        "a peer sent a message of format " + format + ", and this release speaks format " + FORMAT);
            }
            return new Header(in.int8(), in.int64(), in.int64(), in.int64(), Progress.read(in), Progress.read(in));
        }

        public void write(ByteWriter out) {
            out.int8(FORMAT).int8(flags).int64(from).int64(to).int64(sequence);
            progress.write(out);
            echo.write(out);
        }

        public boolean has(int flag) {
            return (flags & flag) != 0;
        }
    }
}
