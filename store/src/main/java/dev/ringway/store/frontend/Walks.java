package dev.ringway.store.frontend;

import dev.ringway.datatypes.Glob;
import dev.ringway.datatypes.ScanOptions;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.command.Command;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.store.job.Page.Action;
import dev.ringway.store.job.Page.Query;
import dev.ringway.store.job.RequestArguments;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * The commands over all keys. A cluster client gets the slots that this node
 * coordinates, and any other the whole store. The connection's later commands wait.
 */
final class Walks {
    static final Set<Command> COMMANDS = EnumSet.of(
            Command.SCAN, Command.KEYS, Command.DBSIZE, Command.FLUSHALL, Command.FLUSHDB, Command.RANDOMKEY);

    private static final int MOST_SCANNED = 10_000;

    private final StoreFrontend client;
    private final Backend backend;

    private Walks(StoreFrontend client) {
        this.client = client;
        backend = client.backend;
    }

    /** Starts a command, or throws a {@link Refusal}. Returns true. */
    static boolean start(StoreFrontend client, Command command, Request request) {
        Backend backend = client.backend;
        // The shares would not add up to the store. See ClusterView.
        if (client.routing.isClusterClient()
                && backend.clusterAddresses().anyLacksOne(backend.directory().get())) {
            throw new Refusal("ERR a node has no address for cluster clients, so send " + command
                    + " to an address that CLUSTER SLOTS gives now");
        }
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
        new Census(backend, client.routing, query, begin()).start();
    }

    private void scan(RequestArguments arguments) {
        long cursor = ScanOptions.cursor(arguments, 1);
        ScanOptions options = ScanOptions.ofKeys(arguments);
        Query query = new Query(Action.LIST, options.pattern(), options.type());
        Consumer<byte[]> answer = begin();
        new Stroll(
                        backend,
                        client.routing,
                        query,
                        (int) Math.min(MOST_SCANNED, options.count()),
                        answer,
                        (next, keys) -> {
                            RespWriter out = new RespWriter()
                                    .array(2)
                                    .bulk(Long.toString(next))
                                    .array(keys.size());
                            keys.forEach(key -> key.addTo(out.bytes()));
                            answer.accept(out.toArray());
                        })
                .start(cursor);
    }

    private void randomKey() {
        long start = ThreadLocalRandom.current().nextLong(Stroll.CURSORS);
        Consumer<byte[]> answer = begin();
        byte[] none = new RespWriter(new Bytes(), client.isResp3()).nil().toArray();
        firstKey(start, Stroll.CURSORS, answer, () -> firstKey(0, start, answer, () -> answer.accept(none)));
    }

    /** Answers with the first key from a cursor on. If there is none up to {@code end}, it runs {@code otherwise}. */
    private void firstKey(long cursor, long end, Consumer<byte[]> answer, Runnable otherwise) {
        new Stroll(backend, client.routing, Query.of(Action.LIST), 1, answer, (next, keys) -> {
                    if (!keys.isEmpty()) {
                        answer.accept(keys.get(0).toArray());
                    } else if (next == 0 || next >= end) {
                        otherwise.run();
                    } else {
                        firstKey(next, end, answer, otherwise);
                    }
                })
                .start(cursor);
    }
}
