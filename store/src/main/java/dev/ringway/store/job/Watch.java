package dev.ringway.store.job;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Transaction;
import java.util.List;

/** Marks the instant from which some keys of one slot are watched. The coordinator keeps nothing. */
public record Watch(List<byte[]> keys) implements KeyedJob {
    static final int TAG = 'W';

    static Watch read(ByteReader in) {
        List<byte[]> keys = in.list(key -> key.sized(0, Integer.MAX_VALUE));
        in.require(!keys.isEmpty() && Single.slotOf(keys) != Single.SEVERAL_SLOTS, "a watch has no one slot");
        return new Watch(keys);
    }

    @Override
    public void write(ByteWriter out) {
        writeBody(out.int8(TAG));
    }

    void writeBody(ByteWriter out) {
        out.count(keys.size());
        keys.forEach(key -> out.sized(key, 0));
    }

    @Override
    public byte[] run(Transaction transaction, Workbench bench) {
        Version mark = transaction.mark();
        return new RespWriter()
                .array(2)
                .integer(mark.term())
                .integer(mark.counter())
                .toArray();
    }

    /** Reads the mark in a reply that is no error. */
    public static Version markIn(byte[] reply) {
        List<Frame> parts = new Frame(reply).items();
        return new Version(parts.get(0).integer(), parts.get(1).integer());
    }

    @Override
    public int slot() {
        return SlotTable.slotOf(keys.get(0));
    }

    @Override
    public Operation.Access access() {
        return Operation.Access.READ;
    }

    @Override
    public int bytes() {
        return keys.stream().mapToInt(key -> key.length + Long.BYTES).sum();
    }
}
