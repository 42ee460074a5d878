package dev.ringway.replication.message;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;

/**
 * One request, reply or notice about one slot. An {@link Envelope} carries many.
 *
 * @param term the term under which a request is made; a reply repeats it
 * @param id names a request among all that its sender made since it started; a reply repeats it
 */
public record Message(int slot, long term, long id, Body body) {
    /** Returns a message that belongs to no request. */
    public static Message notice(int slot, Body body) {
        return new Message(slot, 0, 0, body);
    }

    public Message reply(Body answer) {
        return new Message(slot, term, id, answer);
    }

    static Message read(ByteReader in, int slots) {
        int slot = in.int16();
        long term = in.int64();
        in.require(slot < slots && term >= 0, "a message names an impossible slot or term");
        return new Message(slot, term, in.count(Long.MAX_VALUE), Body.read(slot, in));
    }

    public void write(ByteWriter out) {
        out.int16(slot).int64(term).count(id);
        body.write(out);
    }
}
