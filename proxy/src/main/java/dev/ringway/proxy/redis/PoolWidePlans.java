package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.server.OwnKeys;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Plans for commands about all servers. A listing fails if a server is down, even in a cache: clients list keys in
 * order to delete them, and would leave that server's behind.
 */
final class PoolWidePlans {
    // A cursor holds the server's own cursor, a check of the list of servers, and the server's place in that list.
    private static final int PLACE_BITS = 15;
    private static final int CHECK_BITS = 9;
    private static final int OWN_BITS = PLACE_BITS + CHECK_BITS;
    private static final byte[] OK = Bytes.of("+OK\r\n");

    private static final byte[] FIRST_PAGE = RedisDialect.request("SCAN", "0");

    private PoolWidePlans() {}

    /** Fills an empty plan and returns it, or returns null if the client must wait. */
    static @Nullable Plan fill(Plan plan, Command command, Request request, Routes routes, boolean resp3) {
        if (command == Command.SCAN) {
            return scan(plan, request, routes);
        }
        if (command == Command.DBSIZE) {
            return count(plan);
        }
        if (command == Command.FLUSHDB || command == Command.FLUSHALL) {
            // The servers' other databases are no part of this pool.
            RespWriter flush = new RespWriter().array(request.count()).bulk("FLUSHDB");
            request.addArgumentsTo(flush.bytes(), 1, request.count());
            return plan.addFlush(flush.toArray(), OK) ? plan.agreeing() : null;
        }
        if (!plan.addEverywhere(Arrays.copyOfRange(request.bytes(), request.start(), request.end()))) {
            return null;
        }
        List<Part> parts = plan.parts();
        if (command == Command.SCRIPT && parts.stream().anyMatch(part -> part.fault() == null)) {
            // One that is down will answer NOSCRIPT, on which clients load the script again.
            parts.removeIf(part -> part.fault() != null);
        }
        return switch (command) {
            case KEYS ->
                plan.unlessFailed(out -> {
                    List<Frame> keys = new ArrayList<>();
                    parts.forEach(part -> keys.addAll(reachable(new Frame(part.reply()), part.server(), routes)));
                    addArray(keys, out);
                });
            case RANDOMKEY -> anyKey(plan, resp3);
            case SCRIPT -> request.is(1, "exists") ? plan.unlessFailed(out -> onAll(parts, out)) : plan.agreeing();
            default -> plan.agreeing();
        };
    }

    private static @Nullable Plan scan(Plan plan, Request request, Routes routes) {
        List<Server> servers = routes.servers();
        long check = servers.stream().map(Server::address).toList().toString().hashCode() & ((1 << CHECK_BITS) - 1);
        long given;
        try {
            given = Long.parseUnsignedLong(request.excerpt(1));
        } catch (NumberFormatException e) {
            return KeyedPlans.refuse(plan, "ERR invalid cursor");
        }
        // If the servers have changed it starts again: SCAN may repeat keys, but must not leave any out.
        int asked = (int) (given & ((1 << PLACE_BITS) - 1));
        boolean current = ((given >>> PLACE_BITS) & ((1 << CHECK_BITS) - 1)) == check && asked < servers.size();
        int place = current ? asked : 0;
        Part part = plan.add(servers.get(place));
        if (part == null) {
            return null;
        }
        new RespWriter(part.frame(), false)
                .array(request.count())
                .bulk("SCAN")
                .bulk(Long.toString(current ? given >>> OWN_BITS : 0));
        request.addArgumentsTo(part.frame(), 2, request.count());
        return plan.unlessFailed(out -> {
            List<Frame> page = new Frame(part.reply()).items();
            long own = page.get(0).integer();
            int next = own == 0 ? place + 1 : place;
            long cursor = next == servers.size() ? 0 : own << OWN_BITS | check << PLACE_BITS | next;
            if (own >>> (Long.SIZE - OWN_BITS) != 0) {
                new RespWriter(out, false).error("ERR the server's cursor is too large to pass through the proxy");
            } else {
                new RespWriter(out, false).array(2).bulk(Long.toUnsignedString(cursor));
                addArray(reachable(page.get(1), part.server(), routes), out);
            }
        });
    }

    // Leaves out what a server holds for others, as a stand-in or from an earlier map.
    private static List<Frame> reachable(Frame keys, Server server, Routes routes) {
        return keys.items().stream()
                .filter(key -> !isOwn(key) && routes.isInRangesOf(server.address(), Bytes.of(key.text())))
                .toList();
    }

    private static void addArray(List<Frame> items, Bytes out) {
        new RespWriter(out, false).array(items.size());
        items.forEach(item -> item.addTo(out));
    }

    private static boolean isOwn(Frame key) {
        return OwnKeys.contains(Bytes.of(key.text()));
    }

    private static @Nullable Plan count(Plan plan) {
        if (plan.hasSpentHints()) {
            plan.holdBriefly();
            return null;
        }
        KeyCount count = KeyCount.ask(plan);
        return count == null
                ? null
                : plan.merging(out -> count.failure()
                        .ifPresentOrElse(out::add, () -> new RespWriter(out, false).integer(count.total())));
    }

    // A server that draws one of the proxy's own keys offers the first of its others.
    private static Plan anyKey(Plan plan, boolean resp3) {
        boolean keepsKeys = plan.mayKeepOwnKeys();
        List<Part> drawn = List.copyOf(plan.parts());
        List<Part> pages = keepsKeys ? plan.askAlso(FIRST_PAGE) : List.of();
        return plan.unlessFailed(out -> {
            List<Frame> keys = new ArrayList<>();
            for (Part part : drawn) {
                Frame key = new Frame(part.reply());
                if (!key.isNull() && !isOwn(key)) {
                    keys.add(key);
                } else if (!key.isNull() && keepsKeys) {
                    new Frame(pages.get(part.index()).reply())
                            .items().get(1).items().stream()
                                    .filter(other -> !isOwn(other))
                                    .findFirst()
                                    .ifPresent(keys::add);
                }
            }
            if (keys.isEmpty()) {
                out.add(Misses.nil(resp3));
            } else {
                keys.get(ThreadLocalRandom.current().nextInt(keys.size())).addTo(out);
            }
        });
    }

    private static void onAll(List<Part> parts, Bytes out) {
        List<List<Frame>> answers =
                parts.stream().map(part -> new Frame(part.reply()).items()).toList();
        RespWriter writer = new RespWriter(out, false).array(answers.get(0).size());
        for (int i = 0; i < answers.get(0).size(); i++) {
            int script = i;
            writer.integer(answers.stream().allMatch(each -> each.get(script).integer() == 1) ? 1 : 0);
        }
    }
}
