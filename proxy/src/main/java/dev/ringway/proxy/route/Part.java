package dev.ringway.proxy.route;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server's share of a {@link Plan}: what to send it, and in the end its reply. */
public final class Part {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Write(byte[] key, Route route, boolean replaces) {}

    final List<Write> writes = new ArrayList<>(0);
    int requests = 1;
    boolean lent;
    boolean missing;
    boolean finished;
    boolean flushes;
    int keys;

    byte @Nullable [] miss;

    @Nullable
    Link link;

    // The ejected server whose keys it is for, if they need hints, and what it first does with each.
    final @Nullable Server hinted;
    final Map<String, HintStore.Use> uses;

    private final Server server;
    private final @Nullable String fault;
    private final int index;
    private final Bytes frame = new Bytes(256);
    private byte[] reply = Forward.NOTHING;

    Part(Server server, @Nullable String fault, @Nullable Server hinted, int index) {
        this.hinted = hinted;
        uses = hinted == null ? Map.of() : new LinkedHashMap<>();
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

    /** Returns whether it goes to a stand-in that keeps hints, where it can neither wait nor use undeclared keys. */
    public boolean isHinted() {
        return hinted != null;
    }

    void use(String key, HintStore.Use use) {
        uses.merge(key, use, (first, next) -> first == HintStore.Use.READ ? next : first);
    }

    /** Returns whether its server stands in for any of them in a cache. */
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

    /** Gives the reply that it gets if its server fails, where a miss may be made up. */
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
