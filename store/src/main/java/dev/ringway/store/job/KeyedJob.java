package dev.ringway.store.job;

import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import dev.ringway.replication.operation.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job on named keys, which takes effect at one instant. */
public sealed interface KeyedJob extends Job permits Single, Exec, Watch {
    List<byte[]> keys();

    Operation.Access access();

    /** Returns the reply. */
    byte[] run(Transaction transaction, Workbench bench);

    @Override
    default boolean mayWrite() {
        return access() != Operation.Access.READ;
    }

    @Override
    default Task toTask(Workbench bench, Attempt attempt) {
        return new Operation() {
            private byte[] reply = Attempt.NO_REPLY;
            private @Nullable Outcome skipped;

            @Override
            public int slot() {
                return KeyedJob.this.slot();
            }

            @Override
            public List<byte[]> keys() {
                return KeyedJob.this.keys();
            }

            @Override
            public Access access() {
                return KeyedJob.this.access();
            }

            @Override
            public void run(Transaction transaction) {
                if (!attempt.mayRun()) {
                    skipped = Outcome.INTERRUPTED;
                } else if (!bench.hasRoomForReply()) {
                    skipped = Outcome.OVERLOADED;
                } else {
                    reply = KeyedJob.this.run(transaction, bench);
                    bench.countReply(reply.length);
                }
            }

            @Override
            public void finish(Outcome outcome) {
                bench.countReply(-reply.length);
                attempt.ended(skipped == null ? outcome : skipped, outcome == Outcome.DONE ? reply : Attempt.NO_REPLY);
            }
        };
    }
}
