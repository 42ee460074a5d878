package dev.ringway.net.command;

import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds commands by name, and answers {@code COMMAND}. */
public final class Commands {
    private static final int MASK = 2047;
    private static final int MOST_NAMES = 1024;
    private static final @Nullable Command[] BY_HASH = new Command[MASK + 1];

    static {
        for (Command command : Command.values()) {
            int slot = slot(Request.of(command.label()), 0);
            while (BY_HASH[slot] != null) {
                slot = (slot + 1) & MASK;
            }
            BY_HASH[slot] = command;
        }
    }

    private Commands() {}

    /** Returns the command that an argument names, in any case. Allocates nothing. */
    public static @Nullable Command named(Request request, int argument) {
        for (int slot = slot(request, argument); ; slot = (slot + 1) & MASK) {
            Command command = BY_HASH[slot];
            if (command == null || request.is(argument, command.label())) {
                return command;
            }
        }
    }

    private static int slot(Request request, int argument) {
        byte[] bytes = request.bytes();
        int hash = 0;
        for (int at = request.start(argument), end = request.end(argument); at < end; at++) {
            hash = 31 * hash + (bytes[at] | 0x20);
        }
        return hash & MASK;
    }

    /** Answers {@code COMMAND} for a server that has the {@code offered} commands. */
    public static void describe(Request request, Set<Command> offered, RespWriter out) {
        if (request.count() == 1 || (request.is(1, "info") && request.count() == 2)) {
            out.array(offered.size());
            offered.forEach(command -> describe(command, out));
        } else if (request.is(1, "count")) {
            out.integer(offered.size());
        } else if (request.is(1, "list") && request.count() == 2) {
            out.bulks(offered.stream().map(Command::label).toArray(String[]::new));
        } else if (request.is(1, "info") && request.count() > MOST_NAMES + 2) {
            out.error("ERR COMMAND INFO takes at most " + MOST_NAMES + " names");
        } else if (request.is(1, "info")) {
            out.array(request.count() - 2);
            for (int i = 2; i < request.count(); i++) {
                Command command = named(request, i);
                if (command != null && offered.contains(command)) {
                    describe(command, out);
                } else {
                    out.nil();
                }
            }
        } else if (request.is(1, "getkeys") && request.count() > 2) {
            listKeys(request, out);
        } else {
            helpOrRefuse(Command.COMMAND, request, out, "COUNT", "GETKEYS <command>", "INFO [<name> ...]", "LIST");
        }
    }

    /** Answers a subcommand that is none of those {@code offered}: {@code HELP} lists them, and any other is an error. */
    public static void helpOrRefuse(Command command, Request request, RespWriter out, String... offered) {
        if (request.is(1, "help")) {
            out.array(offered.length + 2).status(command + " <subcommand> [<arg> ...]. Subcommands are:");
            List.of(offered).forEach(out::status);
            out.status("HELP");
        } else {
            out.error(Errors.unknownSubcommand(command, request));
        }
    }

    private static void describe(Command command, RespWriter out) {
        Keys keys = command.keys();
        List<String> flags = new ArrayList<>(
                switch (command.kind()) {
                    case READ -> List.of("readonly");
                    case WRITE -> List.of("write");
                    case BLOCKING -> List.of("write", "blocking");
                    case PUBSUB -> List.of("pubsub");
                    case TRANSACTION, CONNECTION, SERVER -> List.of("loading", "stale");
                });
        if (keys.areMovable()) {
            flags.add("movablekeys");
        }
        out.array(10).bulk(command.label()).integer(command.arity()).set(flags.size());
        flags.forEach(out::status);
        out.integer(keys.first).integer(keys.last).integer(keys.step);
        out.set(0).set(0).set(0).set(0); // ACL categories, tips, key specifications and subcommands.
    }

    private static void listKeys(Request request, RespWriter out) {
        RespWriter rest = new RespWriter().array(request.count() - 2);
        request.addArgumentsTo(rest.bytes(), 2, request.count());
        Request asked = Request.parse(rest.toArray());
        Command command = named(asked, 0);
        if (command == null) {
            out.error("ERR Invalid command specified");
        } else if (command.keys() == Keys.NONE) {
            out.error("ERR The command has no key arguments");
        } else if (!command.accepts(asked)) {
            out.error("ERR Invalid number of arguments specified for command");
        } else {
            int[] keys = command.keys().in(asked);
            out.array(keys.length);
            for (int key : keys) {
                out.bulk(asked.argument(key));
            }
        }
    }
}
