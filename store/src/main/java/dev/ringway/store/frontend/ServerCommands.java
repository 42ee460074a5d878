package dev.ringway.store.frontend;

import dev.ringway.datatypes.Glob;
import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The commands about the server that clients, frameworks and tools expect an answer to. */
record ServerCommands(Backend backend, Routing routing) {
    static final Set<Command> COMMANDS = EnumSet.of(
            Command.INFO,
            Command.CLUSTER,
            Command.ASKING,
            Command.CONFIG,
            Command.ROLE,
            Command.WAIT,
            Command.WAITAOF,
            Command.FUNCTION,
            Command.SCRIPT);

    private static final int MOST_PATTERNS = 100;

    /** Returns whether a command speaks of the connection's earlier ones. */
    static boolean waits(Command command) {
        return command == Command.WAIT || command == Command.WAITAOF;
    }

    void answer(Command command, Request request, RespWriter out) {
        switch (command) {
            case CLUSTER -> new ClusterCommands(backend, routing).answer(request, out);
            case ASKING -> out.ok();
            case CONFIG -> config(request, out);
            case ROLE -> out.array(3).bulk("master").integer(0).array(0);
            case WAIT, WAITAOF -> waitForCopies(command, request, out);
            default -> {
                // Test harnesses flush these before they start, and there is nothing to flush.
                if (request.is(1, "flush")) {
                    out.ok();
                } else {
                    out.error("ERR Ringway does not support scripts and functions");
                }
            }
        }
    }

    /** Every acknowledged write is on a majority of disks already. That is all that can be promised of it. */
    private void waitForCopies(Command command, Request request, RespWriter out) {
        int others = backend.directory().get().map().placement().defaultReplicas() / 2;
        if (IntStream.range(1, request.count())
                .anyMatch(at -> request.integer(at).isEmpty())) {
            out.error(Errors.NOT_AN_INTEGER);
        } else if (command == Command.WAIT) {
            out.integer(others);
        } else {
            out.array(2).integer(1).integer(others);
        }
    }

    private void config(Request request, RespWriter out) {
        if (request.is(1, "get") && request.count() > MOST_PATTERNS + 2) {
            out.error("ERR CONFIG GET takes at most " + MOST_PATTERNS + " patterns");
        } else if (request.is(1, "get") && request.count() > 2) {
            Map<String, String> found = new TreeMap<>(Map.of(
                    "appendonly", "yes",
                    "appendfsync", "always",
                    "save", "",
                    "databases", "1",
                    "maxmemory", "0",
                    "maxmemory-policy", "noeviction",
                    "maxclients", Integer.toString(backend.clients().limits().connections()),
                    "notify-keyspace-events", "",
                    "cluster-enabled", "yes",
                    "timeout", "0"));
            List<Glob> patterns = IntStream.range(2, request.count())
                    .mapToObj(at -> new Glob(request.excerpt(at).toLowerCase(Locale.ROOT)))
                    .toList();
            found.keySet().removeIf(name -> patterns.stream().noneMatch(pattern -> pattern.matches(name)));
            out.map(found.size());
            found.forEach((name, value) -> out.bulk(name).bulk(value));
        } else if (request.is(1, "get")) {
            out.error(Errors.wrongArity("config|get"));
        } else if (request.is(1, "resetstat")) {
            out.ok();
        } else if (request.is(1, "set")) {
            out.error("ERR CONFIG SET is not supported: a node's settings are in its file");
        } else {
            Commands.helpOrRefuse(Command.CONFIG, request, out, "GET <pattern> ...", "RESETSTAT");
        }
    }
}
