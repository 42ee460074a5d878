package dev.ringway.replication.coordinator;

import dev.ringway.replication.message.Body;
import org.jspecify.annotations.Nullable;

/** A question to some of a slot's members under one term, repeated until they answer or it stops mattering. */
public abstract class Request {
    static final int LARGE_BYTES = 1 << 20;

    final Slot slot;
    final Group group;
    final long term;
    long id;
    int asked;
    int answered;
    long sentAt;
    int timeouts;

    Request(Slot slot, Group group, long term) {
        this.slot = slot;
        this.group = group;
        this.term = term;
    }

    protected Request(Tenure tenure) {
        this(tenure.slot(), tenure.group(), tenure.term());
    }

    /** Returns what to send, or null if it only waits for answers by now. */
    protected abstract Body.@Nullable Fenced body();

    /** Returns whether a late answer is more likely to mean that the replica is still storing it than that it was lost. */
    boolean isLarge() {
        return false;
    }

    /** Returns whether anyone still cares for an answer. */
    protected abstract boolean isLive();

    /** Takes a member's first answer. */
    protected abstract void onReply(int position, Body.Reply reply);

    /** Returns whether to keep waiting after another while without all the answers. */
    protected abstract boolean onTimeout();

    /** Called once, when it has all its answers or is dropped. */
    protected void onClose() {}

    /** Returns its number, which is above every counter stamped before it was sent. */
    protected final long id() {
        return id;
    }
}
