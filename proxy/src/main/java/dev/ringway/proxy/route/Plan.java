package dev.ringway.proxy.route;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Health;
import dev.ringway.proxy.server.HintStore.Use;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request as parts for servers, and the way to merge their replies. Until it is run it can be dropped at no cost but
 * some needless deletions. A method that returns null or false has made the client wait.
 */
public final class Plan {
    private final Dispatcher dispatcher;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Server, Part> sendable = new HashMap<>(8);
    private @Nullable Map<Server, Part> faulty;
    long patienceMillis;
    private Consumer<Bytes> merge = out -> out.add(parts.get(0).reply());

    public Plan(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    public List<Part> parts() {
        return parts;
    }

    /** Routes a key, and returns the part that it belongs to. */
    public @Nullable Part add(byte[] bytes, int from, int to, Access access) {
        Server direct = dispatcher.direct(bytes, from, to, access.writes());
        if (direct != null && !access.writes()) {
            Part part = partFor(direct, null);
            part.keys++;
            return part;
        }
        byte[] key = Arrays.copyOfRange(bytes, from, to);
        Route route = direct == null ? dispatcher.route(key, access) : Route.to(direct, Route.Kind.PLAIN);
        if (route == null) {
            return null;
        }
        Part part;
        if (route.kind() == Route.Kind.HINTED) {
            part = visitFor(route.server(), route.owner());
            part.use(
                    Bytes.text(bytes, from, to),
                    access == Access.REPLACE ? Use.REPLACE : access.writes() ? Use.CHANGE : Use.READ);
        } else {
            part = partFor(route.server(), route.fault());
        }
        part.keys++;
        part.lent |= route.kind() == Route.Kind.LENT;
        part.missing |= route.kind() == Route.Kind.MISSING;
        if (access.writes()) {
            part.writes.add(new Part.Write(key, route, access == Access.REPLACE));
        }
        return part;
    }

    /** Gives each part a second one for the same server, with this request, and returns those. */
    public List<Part> askAlso(byte[] frame) {
        List<Part> more = List.copyOf(parts).stream()
                .map(part -> append(part.server(), part.fault(), null))
                .toList();
        more.forEach(part -> part.frame().add(frame));
        return more;
    }

    /** Adds a part for a server whatever its keys. It has a fault if the server is down. */
    public @Nullable Part add(Server server) {
        if (dispatcher.isLost()) {
            return partFor(server, Dispatcher.LOST);
        }
        Health.Verdict verdict = server.health().admit(null);
        return dispatcher.mustAwait(verdict.gate())
                ? null
                : partFor(
                        server,
                        verdict.state() == Health.State.UP
                                ? null
                                : server.health().cause());
    }

    /** Sends one request to every server. */
    public boolean addEverywhere(byte[] frame) {
        for (Server server : dispatcher.routes().servers()) {
            Part part = add(server);
            if (part == null) {
                return false;
            }
            part.frame().add(frame);
        }
        return true;
    }

    /**
     * Sends every server a request that deletes all keys. In a cache, one that misses it owes them, and is excused if
     * it is ejected. Any other pool refuses it while a server is down.
     */
    public boolean addFlush(byte[] frame, byte[] success) {
        if (!addEverywhere(frame)) {
            return false;
        }
        for (Part part : parts) {
            // It would take the stand-ins' hints with it, and leave the old values.
            if (part.fault() != null && !dispatcher.config().cache()) {
                parts.retainAll(List.of(part));
                return true;
            }
        }
        for (Part part : parts) {
            part.flushes = true;
            Health health = part.server().health();
            if (part.fault() != null && health.isEjected() && !dispatcher.isLost()) {
                if (health.isAnnounced()) {
                    part.miss = success;
                } else if (dispatcher.detours.awaitNotice(part.server())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the part that carries another plan's part to its server. The caller joins their frames and replies. */
    public Part adopt(Part inner) {
        Part outer =
                inner.hinted == null ? partFor(inner.server(), inner.fault()) : visitFor(inner.server(), inner.hinted);
        inner.uses.forEach(outer::use);
        outer.writes.addAll(inner.writes);
        outer.flushes |= inner.flushes;
        return outer;
    }

    /** Gives a part that was not sent, or whose server failed, its miss or else the error. */
    public void fail(Part inner, byte[] error) {
        inner.setReply(inner.miss != null && mayMiss() ? inner.miss : error);
    }

    /** Returns whether a read may be answered with a miss that no server gave. */
    public boolean mayMiss() {
        return dispatcher.mayMiss();
    }

    /** Returns whether the servers hold spent hints that are about to go. */
    public boolean hasSpentHints() {
        return dispatcher.routes().servers().stream()
                .anyMatch(server -> server.handoff().isBeingCleaned());
    }

    /** Makes the client wait a moment. */
    public void holdBriefly() {
        dispatcher.holdBriefly();
    }

    /** Returns whether the proxy may have keys of its own on the servers. */
    public boolean mayKeepOwnKeys() {
        return dispatcher.config().cache() || dispatcher.config().failing().ejects();
    }

    private Part partFor(Server server, @Nullable String fault) {
        Map<Server, Part> known = sendable;
        if (fault != null) {
            known = faulty == null ? new HashMap<>() : faulty;
            faulty = known;
        }
        Part part = known.get(server);
        if (part == null) {
            part = append(server, fault, null);
            known.put(server, part);
        }
        return part;
    }

    // Never with the stand-in's own keys, whose writes would not be undone with a visit that is refused.
    private Part visitFor(Server standIn, Server owner) {
        if (dispatcher.dialect().hints().visitsSeveralKeys()) {
            for (Part part : parts) {
                if (owner.equals(part.hinted) && standIn.equals(part.server())) {
                    return part;
                }
            }
        }
        return append(standIn, null, owner);
    }

    private Part append(Server server, @Nullable String fault, @Nullable Server hinted) {
        Part part = new Part(server, fault, hinted, parts.size());
        parts.add(part);
        return part;
    }

    /** Says how the reply is written once every part has its own. It must not use the request's bytes. */
    public Plan merging(Consumer<Bytes> merge) {
        this.merge = merge;
        return this;
    }

    /** Fails the parts that have no reply by then. They must only read. */
    public Plan within(long millis) {
        patienceMillis = millis;
        return this;
    }

    /** Drops the parts, and answers with this. */
    public Plan answering(byte[] reply) {
        parts.clear();
        return merging(out -> out.add(reply));
    }

    /** Merges into the first error among the replies, or else as told. */
    public Plan unlessFailed(Consumer<Bytes> merge) {
        return merging(out -> {
            for (Part part : parts) {
                if (dispatcher.dialect().isError(part.reply(), 0, part.reply().length)) {
                    out.add(part.reply());
                    return;
                }
            }
            merge.accept(out);
        });
    }

    /** Merges into the first error, or else the first reply. */
    public Plan agreeing() {
        return unlessFailed(out -> out.add(parts.get(0).reply()));
    }

    public void merge(Bytes out) {
        merge.accept(out);
    }

    /** Takes the next place among the client's replies, and sends the parts. */
    public void run(@Nullable Silence silence) {
        new Exchange(dispatcher, this, silence, () -> {}).start();
    }

    /** Runs it, and keeps the client's later requests back until {@code done} has run. */
    public void runAlone(@Nullable Silence silence, Runnable done) {
        dispatcher.client.hold();
        new Exchange(dispatcher, this, silence, () -> {
                    done.run();
                    dispatcher.client.release();
                })
                .start();
    }
}
