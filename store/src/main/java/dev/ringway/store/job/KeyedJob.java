package dev.ringway.store.job;

import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import dev.ringway.replication.operation.Transaction;
import java.util.List;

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
            public boolean isWanted() {
                return attempt.mayRun();
            }

            @Override
            public void run(Transaction transaction) {
                reply = KeyedJob.this.run(transaction, bench);
            }

            @Override
            public int replyBytes() {
                return reply.length;
            }

            @Override
            public void finish(Outcome outcome) {
                byte[] shown = outcome == Outcome.DONE ? reply : Attempt.NO_REPLY;
                reply = Attempt.NO_REPLY; // A write's request may refer to this for a while yet.
                attempt.ended(outcome, shown);
            }
        };
    }
}
