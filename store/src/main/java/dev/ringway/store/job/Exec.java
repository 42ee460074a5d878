package dev.ringway.store.job;

import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Transaction;
import java.util.List;
import java.util.stream.Stream;

/** A transaction: at least one command or watch, all in one slot. */
public record Exec(List<Single> commands, List<Watched> watches, boolean resp3) implements KeyedJob {
    static final int TAG = 'X';

    /** Keys that must not have changed since a mark. */
    public record Watched(Watch watch, Version mark) {}

    static Exec read(ByteReader in) {
        Exec exec = new Exec(
                in.list(Single::read), in.list(each -> new Watched(Watch.read(each), Version.read(each))), in.flag());
        in.require(exec.parts().mapToInt(Job::slot).distinct().count() == 1, "a transaction has no one slot");
        return exec;
    }

    @Override
    public void write(ByteWriter out) {
        out.int8(TAG).count(commands.size());
        commands.forEach(command -> command.writeBody(out));
        out.count(watches.size());
        for (Watched watched : watches) {
            watched.watch.writeBody(out);
            watched.mark.write(out);
        }
        out.flag(resp3);
    }

    @Override
    public byte[] run(Transaction transaction, Workbench bench) {
        RespWriter out = new RespWriter(new Bytes(), resp3);
        for (Watched watched : watches) {
            if (watched.watch.keys().stream().anyMatch(key -> transaction.changedSince(key, watched.mark))) {
                return out.nilArray().toArray();
            }
        }
        Bytes all = out.array(commands.size()).bytes();
        TimeLimit time = new TimeLimit();
        for (Single command : commands) {
            time.check();
            Bytes reply = command.run(transaction, bench, MAX_REPLY_BYTES - all.size());
            all.add(reply.array(), 0, reply.size());
        }
        return all.toArray();
    }

    private Stream<KeyedJob> parts() {
        return Stream.concat(commands.stream(), watches.stream().map(Watched::watch));
    }

    @Override
    public List<byte[]> keys() {
        return parts().flatMap(part -> part.keys().stream()).toList();
    }

    @Override
    public int slot() {
        return commands.isEmpty()
                ? watches.get(0).watch.slot()
                : commands.get(0).slot();
    }

    @Override
    public Access access() {
        return commands.stream().anyMatch(Job::mayWrite) ? Access.UPDATE : Access.READ;
    }

    @Override
    public int bytes() {
        return parts().mapToInt(Job::bytes).sum();
    }
}
