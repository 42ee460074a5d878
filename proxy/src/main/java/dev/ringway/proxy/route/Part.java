package dev.ringway.proxy.route;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One server's share of a {@link Plan}: what to send it, and in the end its reply. */
public final class Part {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Write(byte[] key, Route route) {}

    final List<Write> writes = new ArrayList<>(0);
    int requests = 1;
    boolean lent;
    boolean flushes;
    int keys;

    byte @Nullable [] miss;

    @Nullable
    Link link;

    private final Server server;
    private final @Nullable String fault;
    private final int index;
    private final Bytes frame = new Bytes(256);
    private byte[] reply = Forward.NOTHING;

    Part(Server server, @Nullable String fault, int index) {
        this.server = server;
        this.fault = fault;
        this.index = index;
    }

    public Server server() {
        return server;
    }

    /** Returns why it cannot be sent, if so. It then gets its miss or an error. */
    public @Nullable String fault() {
        return fault;
    }

    /** Returns its place among the plan's parts. */
    public int index() {
        return index;
    }

    /** Returns how many keys have been routed to it. */
    public int keys() {
        return keys;
    }

    /** Returns whether its server stands in for any of them. */
    public boolean isLent() {
        return lent;
    }

    public boolean writes() {
        return !writes.isEmpty();
    }

    /** Returns the bytes to write its request into. */
    public Bytes frame() {
        return frame;
    }

    /** Says that the frame holds this many requests, of whose replies only the last counts. */
    public void setRequests(int requests) {
        this.requests = requests;
    }

    /** Gives the reply that it gets in a cache pool if its server fails. */
    public void setMiss(byte @Nullable [] miss) {
        this.miss = miss;
    }

    /** Sends it over a private link. */
    public void setLink(Link link) {
        this.link = link;
    }

    public byte[] reply() {
        return reply;
    }

    public void setReply(byte[] reply) {
        this.reply = reply;
    }
}
