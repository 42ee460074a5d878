package dev.ringway.store.job;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.operation.Task;

/** Work in one slot that ends in a RESP reply. Immutable, so it can be tried again after a refusal. */
public sealed interface Job permits KeyedJob, Page {
    /** A reply is copied a few times on its way, so a small heap lowers the limit, though never below one value. */
    int MAX_REPLY_BYTES = (int) Math.max(16, Math.min(64, (Runtime.getRuntime().maxMemory() / 8) >> 20)) << 20;

    String REPLY_TOO_LARGE = "ERR the reply would be larger than " + (MAX_REPLY_BYTES >> 20) + " MiB, the limit";

    int slot();

    boolean mayWrite();

    /** Returns about how much memory it takes. */
    int bytes();

    /** Returns one try at it, for the protocol. */
    Task toTask(Workbench bench, Attempt attempt);

    /** Writes it for a peer, starting with a letter for its kind. */
    void write(ByteWriter out);

    /** Throws a {@link FormatException} unless a job was {@linkplain #write written} here. */
    static Job read(ByteReader in) {
        return switch (in.int8()) {
            case Single.TAG -> Single.read(in);
            case Exec.TAG -> Exec.read(in);
            case Watch.TAG -> Watch.read(in);
            case Page.TAG -> Page.read(in);
            default -> throw in.damaged("a job is of an unknown kind");
        };
    }
}
