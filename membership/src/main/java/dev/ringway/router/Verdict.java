package dev.ringway.router;

import dev.ringway.placement.Node;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a node should do with a request. Close it, on any thread, when the request has ended. */
public sealed interface Verdict extends AutoCloseable {
    long epoch();

    @Override
    default void close() {}

    /** The key is here, whatever epoch the caller knew. A {@link Worker} keeps it here until this is closed. */
    final class Serve implements Verdict {
        private final long epoch;
        private final Runnable release;
        private final AtomicBoolean closed = new AtomicBoolean();

        Serve(long epoch, Runnable release) {
            this.epoch = epoch;
            this.release = release;
        }

        /**
         * Returns the fencing token. From a worker, it is never below an earlier request's for the same key, and is
         * above that of any other worker that had the key before.
         */
        @Override
        public long epoch() {
            return epoch;
        }

        @Override
        public void close() {
            if (closed.compareAndSet(false, true)) {
                release.run();
            }
        }

        @Override
        public String toString() {
            return "Serve[epoch=" + epoch + "]";
        }
    }

    /** Refuse, and tell the caller to ask this owner with this epoch. */
    record Redirect(Node owner, long epoch) implements Verdict {}

    /** Do nothing yet. Ask again shortly, or have the caller do so. */
    record Wait(Reason reason, long epoch) implements Verdict {}

    /** Why a request must wait. */
    enum Reason {
        /** The caller's map is newer than this node's. */
        CALLER_IS_NEWER,
        /** The key has been released, or is being loaded. */
        HANDING_OVER,
        /** This worker cannot be sure that it is registered, so the key may have been given to another. */
        NOT_REGISTERED
    }
}
