package dev.ringway.net.frontend;

import dev.ringway.net.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The place of one reply in its connection's order. Complete it exactly once, on the connection's loop; that is safe
 * even if the client has gone. Extend it to keep a request's state in the same object.
 */
public class Reply {
    final Frontend client;
    final int requestBytes;
    final int run;

    /** Where its request starts, among all the bytes that the client has sent. */
    final long position;

    /** Whether its request was put back, to be taken again. */
    boolean withdrawn;

    long partBytes;

    @Nullable
    Reply next;

    byte @Nullable [] early;

    /** Takes the next place. The client is not read from while its unanswered requests are many or large. */
    @SuppressWarnings("this-escape") // The queue only links it.
    public Reply(Frontend client, int requestBytes) {
        this.client = client;
        this.requestBytes = requestBytes;
        run = client.run();
        position = client.position;
        client.reserve(this);
    }

    /** Returns whether the client has started no later request. */
    public final boolean isLatest() {
        return next == null;
    }

    /** Returns false once nobody will see it, so that a read need not run. It must still be completed. */
    public final boolean isWanted() {
        return client.wants(this);
    }

    /**
     * Counts a part that is kept until the reply is whole. Returns false if the reply will not be sent, in which case
     * drop the parts and complete it with anything.
     */
    public final boolean keepPart(int bytes) {
        return client.keepPart(this, bytes);
    }

    /** Sends the bytes, or a copy of them once the earlier replies have gone. There may be none. */
    public final void complete(byte[] bytes, int from, int to) {
        client.complete(this, bytes, from, to);
    }

    public final void complete(byte[] bytes) {
        complete(bytes, 0, bytes.length);
    }

    public final void complete(Bytes bytes) {
        complete(bytes.array(), 0, bytes.size());
    }
}
