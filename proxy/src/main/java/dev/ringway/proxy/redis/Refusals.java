package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.resp.Request;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What cannot work through a proxy, and why. */
final class Refusals {
    static final String SPANS_SERVERS =
            "CROSSSLOT Keys in request are on different servers; give them one hash tag to keep them together";
    static final String NEEDS_OWNER =
            "ERR the key's server is ejected, and its stand-in runs no scripts, WATCH or blocking commands";
    static final String NO_DESCRIPTOR =
            "ERR the proxy has too many open files to give this command a connection of its own";

    private static final Set<Command> OF_THE_SERVER = EnumSet.of(Command.INFO, Command.SCRIPT, Command.FUNCTION);

    /** The commands that can work in some form. */
    static final Set<Command> OFFERED = Arrays.stream(Command.values())
            .filter(command -> whyNever(command) == null)
            .collect(Collectors.toCollection(() -> EnumSet.noneOf(Command.class)));

    private Refusals() {}

    /** Returns the error for a request that must not be tried, or null. */
    static @Nullable String of(Command command, Request request) {
        if (command == Command.CLUSTER) {
            return "ERR This instance has cluster support disabled"; // Clients that probe for a cluster know this.
        }
        String reason = whyNever(command);
        reason = reason == null ? whyNotThisTime(command, request) : reason;
        return reason == null ? null : "ERR " + command + " cannot work through the proxy: " + reason;
    }

    private static @Nullable String whyNever(Command command) {
        if (command.kind() == Command.Kind.PUBSUB) {
            return "publish and subscribe on a server directly";
        }
        if (command.kind() == Command.Kind.SERVER && !OF_THE_SERVER.contains(command)) {
            return "it is about one server, so send it there";
        }
        return command == Command.MOVE ? "a pool has one database" : null;
    }

    private static @Nullable String whyNotThisTime(Command command, Request request) {
        return switch (command) {
            case COPY -> request.is(3, "db") || request.is(4, "db") ? "a pool has one database" : null;
            case SORT, SORT_RO -> hasPattern(request) ? "the keys of a BY or GET pattern may be on any server" : null;
            case MEMORY -> request.is(1, "usage") ? null : "only MEMORY USAGE has a key to go by";
            case SCRIPT -> isAny(request, "load", "exists", "flush") ? null : "only LOAD, EXISTS and FLUSH do";
            case FUNCTION ->
                isAny(request, "load", "delete", "flush", "list") ? null : "only LOAD, DELETE, FLUSH and LIST do";
            default -> null;
        };
    }

    private static boolean isAny(Request request, String... subcommands) {
        return Arrays.stream(subcommands).anyMatch(subcommand -> request.is(1, subcommand));
    }

    private static boolean hasPattern(Request request) {
        for (int i = 2; i < request.count() - 1; i++) {
            if ((request.is(i, "by") || request.is(i, "get"))
                    && request.text(i + 1).contains("*")) {
                return true;
            }
        }
        return false;
    }
}
