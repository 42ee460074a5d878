package dev.ringway.proxy.redis;

import dev.ringway.net.command.Keys;
import dev.ringway.net.frontend.RespFrontend;
import dev.ringway.net.resp.Request;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Access;
import dev.ringway.proxy.route.Dispatcher;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Health;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one client watches. They are all on one server, over a private link that its transaction then takes.
 * If the server or the map changes meanwhile, that counts as a change of the keys.
 */
final class Watch {
    private static final byte[] UNWATCH = RedisDialect.request("UNWATCH");

    private final RespFrontend client;
    private final Dispatcher dispatcher;
    private final Map<Health, Integer> ejected = new HashMap<>();
    private @Nullable Link link;
    private @Nullable Server server;
    private boolean spoiled;
    private long epoch;

    Watch(RespFrontend client, Dispatcher dispatcher) {
        this.client = client;
        this.dispatcher = dispatcher;
    }

    /** Runs {@code WATCH}. Returns false if the client must wait. */
    boolean add(Request request) {
        // The private link must neither overtake the client's earlier requests nor be overtaken by its later ones.
        if (!client.awaitIdle()) {
            return false;
        }
        Plan plan = new Plan(dispatcher);
        for (int key : Keys.ALL.in(request)) {
            if (plan.add(request.bytes(), request.start(key), request.end(key), Access.INSPECT) == null) {
                return false;
            }
        }
        Part part = plan.parts().get(0);
        if (part.isHinted() || plan.parts().size() > 1 || (server != null && !server.equals(part.server()))) {
            spoiled = true;
            client.refuse(part.isHinted() ? Refusals.NEEDS_OWNER : Refusals.SPANS_SERVERS);
            return true;
        }
        if (link == null && part.fault() == null) {
            link = part.server().links(client.loop()).borrow(client.isResp3());
            if (link == null) {
                spoiled = true;
                client.refuse(Refusals.NO_DESCRIPTOR);
                return true;
            }
            epoch = dispatcher.routes().map().epoch();
            server = part.server();
        }
        if (link != null && link.isUsable()) {
            part.setLink(link);
        } else if (part.fault() == null) {
            client.send(client.writer().ok());
            return true;
        }
        if (part.isLent()) {
            dispatcher.routes().servers().stream()
                    .map(Server::health)
                    .filter(Health::isEjected)
                    .forEach(health -> ejected.putIfAbsent(health, health.outages()));
        }
        part.frame().add(request.bytes(), request.start(), request.end());
        plan.runAlone(null, () -> spoiled |= !Bytes.startsWith(part.reply(), 0, part.reply().length, "+"));
        return true;
    }

    boolean isActive() {
        return link != null || spoiled;
    }

    /** Returns whether a transaction must fail as if a watched key had changed. */
    boolean isBroken() {
        // A stand-in does not see what is written to an owner that has come back.
        return spoiled
                || (link != null && epoch != dispatcher.routes().map().epoch())
                || ejected.entrySet().stream()
                        .anyMatch(owner ->
                                !owner.getKey().isEjected() || owner.getKey().outages() != owner.getValue())
                || (link != null && (!link.isUsable() || link.isResp3() != client.isResp3()));
    }

    /** Puts the watched server's part on the private link. */
    void carry(Part part) {
        if (link != null) {
            part.setLink(link);
        }
    }

    @Nullable
    Server server() {
        return server;
    }

    void clear() {
        if (link != null) {
            if (link.isUsable()) {
                link.send(Call.IGNORED, UNWATCH);
            }
            link.giveBack();
        }
        link = null;
        server = null;
        spoiled = false;
        ejected.clear();
    }
}
