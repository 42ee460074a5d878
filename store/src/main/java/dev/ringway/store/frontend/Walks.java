package dev.ringway.store.frontend;

import dev.ringway.datatypes.Glob;
import dev.ringway.datatypes.ScanOptions;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.command.Command;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.job.Page.Action;
import dev.ringway.store.job.Page.Query;
import dev.ringway.store.job.RequestArguments;
import dev.ringway.store.route.Router;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The commands over all keys. A cluster client gets the slots that this node
 * coordinates, and any other the whole store. The connection's later commands wait.
 */
final class Walks {
    static final Set<Command> COMMANDS = EnumSet.of(
            Command.SCAN, Command.KEYS, Command.DBSIZE, Command.FLUSHALL, Command.FLUSHDB, Command.RANDOMKEY);

    private static final int MOST_SCANNED = 10_000;

    private final StoreFrontend client;
    private final Router router;
    private final IntPredicate scope;

    private Walks(StoreFrontend client) {
        this.client = client;
        router = client.backend.router();
        long self = client.backend.engine().self();
        scope = client.routing.isClusterClient() ? slot -> router.coordinator(slot) == self : slot -> true;
    }

    /** Starts a command, or throws a {@link Refusal}. Returns true. */
    static boolean start(StoreFrontend client, Command command, Request request) {
        Walks walks = new Walks(client);
        switch (command) {
            case SCAN -> walks.scan(new RequestArguments(request));
            case KEYS -> walks.census(new Query(Action.LIST, new Glob(request.text(1)), ""));
            case DBSIZE -> walks.census(Query.of(Action.COUNT));
            case RANDOMKEY -> walks.randomKey();
            default -> {
                if (request.count() > (request.is(1, "sync") || request.is(1, "async") ? 2 : 1)) {
                    throw Refusal.syntax();
                }
                walks.census(Query.of(Action.DELETE));
            }
        }
        return true;
    }

    /** Holds the connection until the result is given the reply. */
    private Consumer<byte[]> begin() {
        Reply reply = new Reply(client, 0);
        client.hold();
        return bytes -> {
            reply.complete(bytes);
            client.release();
        };
    }

    private void census(Query query) {
        new Census(router, scope, query, begin()).start();
    }

    private void scan(RequestArguments arguments) {
        long cursor = ScanOptions.cursor(arguments, 1);
        ScanOptions options = ScanOptions.ofKeys(arguments);
        Query query = new Query(Action.LIST, options.pattern(), options.type());
        Consumer<byte[]> answer = begin();
        new Stroll(router, scope, query, (int) Math.min(MOST_SCANNED, options.count()), answer, (next, keys) -> {
                    RespWriter out =
                            new RespWriter().array(2).bulk(Long.toString(next)).array(keys.size());
                    keys.forEach(key -> key.addTo(out.bytes()));
                    answer.accept(out.toArray());
                })
                .start(cursor);
    }

    private void randomKey() {
        firstKeyFrom(ThreadLocalRandom.current().nextLong(Stroll.cursor(SlotTable.SLOTS, 0)), begin());
    }

    private void firstKeyFrom(long cursor, Consumer<byte[]> answer) {
        new Stroll(router, scope, Query.of(Action.LIST), 1, answer, (next, keys) -> {
                    if (!keys.isEmpty()) {
                        answer.accept(keys.get(0).toArray());
                    } else if (cursor != 0) {
                        firstKeyFrom(0, answer);
                    } else {
                        answer.accept(new RespWriter(new Bytes(), client.isResp3())
                                .nil()
                                .toArray());
                    }
                })
                .start(cursor);
    }
}
