package dev.ringway.net.frontend;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Instant;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a Redis client has said about itself, and the answers to the commands of kind {@code CONNECTION}. */
public final class Session {
    private static final String WRONG_PASSWORD = "WRONGPASS invalid username-password pair or user is disabled.";
    private static final String NOT_PLAIN = " cannot contain spaces, newlines or special characters.";
    private static final int LONGEST_NAME = 1024;

    private final long id;
    private final RespFrontend client;
    private final @Nullable SocketAddress remote;
    private final long began = System.nanoTime();
    private final Supplier<Service> service;
    private boolean authenticated;
    // CLIENT LIST reads these from other threads, and may show a value that has just been replaced.
    private boolean resp3;
    private String name = "";
    private String library = "";
    private String libraryVersion = "";

    Session(long id, RespFrontend client, @Nullable SocketAddress remote, Supplier<Service> service) {
        this.id = id;
        this.client = client;
        this.remote = remote;
        this.service = service;
        this.authenticated = service.get().passwords().isEmpty();
    }

    boolean isAuthenticated() {
        return authenticated;
    }

    long id() {
        return id;
    }

    String address() {
        return remote instanceof InetSocketAddress inet
                ? new Address(inet.getHostString(), inet.getPort()).toString()
                : "unix:0";
    }

    /** Returns its line of {@code CLIENT LIST}. */
    String describe() {
        return "id=" + id + " addr=" + address() + " name=" + name + " age="
                + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) + " db=0 user=default resp="
                + (resp3 ? 3 : 2) + " lib-name=" + library + " lib-ver=" + libraryVersion + "\n";
    }

    public boolean isResp3() {
        return resp3;
    }

    /** Writes the reply to a command of kind {@code CONNECTION} whose arity has been checked. */
    public void answer(Command command, Request request, RespWriter out) {
        switch (command) {
            case PING -> ping(request, out);
            case ECHO -> out.bulk(request.bytes(), request.start(1), request.end(1));
            case AUTH -> auth(request, out);
            case HELLO -> hello(request, out);
            case CLIENT -> client(request, out);
            case SELECT -> select(request.integer(1), out);
            case COMMAND -> Commands.describe(request, service.get().commands(), out);
            case QUIT, READONLY, READWRITE -> out.ok();
            case TIME -> {
                Instant now = Instant.now();
                out.bulks(Long.toString(now.getEpochSecond()), Integer.toString(now.getNano() / 1000));
            }
            case RESET -> {
                authenticated = service.get().passwords().isEmpty();
                resp3 = false;
                name = "";
                out.status("RESET");
            }
            default -> throw new IllegalArgumentException(command + " is not about the connection");
        }
    }

    private static void ping(Request request, RespWriter out) {
        switch (request.count()) {
            case 1 -> out.status("PONG");
            case 2 -> out.bulk(request.argument(1));
            default -> out.error(Errors.wrongArity("ping"));
        }
    }

    private static void select(OptionalLong database, RespWriter out) {
        if (database.isEmpty()) {
            out.error(Errors.NOT_AN_INTEGER);
        } else if (database.getAsLong() != 0) {
            out.error("ERR DB index is out of range");
        } else {
            out.ok();
        }
    }

    private void auth(Request request, RespWriter out) {
        if (request.count() > 3) {
            out.error(Errors.SYNTAX);
        } else if (request.count() == 2 && service.get().passwords().isEmpty()) {
            out.error("ERR AUTH <password> called without any password configured for the default user."
                    + " Are you sure your configuration is correct?");
        } else if (logIn(request.count() == 2 ? "default" : request.text(1), request.argument(request.count() - 1))) {
            out.ok();
        } else {
            out.error(WRONG_PASSWORD);
        }
    }

    private boolean logIn(String user, byte[] password) {
        boolean admitted = Passwords.admit(service.get().passwords(), password) && user.equals("default");
        authenticated |= admitted;
        return admitted;
    }

    private void hello(Request request, RespWriter out) {
        OptionalLong version = request.count() > 1 ? request.integer(1) : OptionalLong.of(resp3 ? 3 : 2);
        if (version.isEmpty()) {
            out.error("ERR Protocol version is not an integer or out of range");
            return;
        }
        if (version.getAsLong() != 2 && version.getAsLong() != 3) {
            out.error("NOPROTO unsupported protocol version");
            return;
        }
        int user = 0;
        String newName = name;
        for (int i = 2; i < request.count(); i++) {
            if (request.is(i, "auth") && i + 2 < request.count()) {
                user = i + 1;
                i += 2;
            } else if (request.is(i, "setname") && i + 1 < request.count()) {
                newName = request.text(++i);
            } else {
                out.error("ERR Syntax error in HELLO option '" + request.excerpt(i) + "'");
                return;
            }
        }
        if (!isPlain(newName)) {
            out.error("ERR Client names" + NOT_PLAIN);
        } else if (user > 0 && !logIn(request.text(user), request.argument(user + 1))) {
            out.error(WRONG_PASSWORD);
        } else if (!authenticated) {
            out.error("NOAUTH HELLO must be called with the client already authenticated, otherwise the"
                    + " HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the"
                    + " RESP protocol version at the same time");
        } else {
            name = newName;
            resp3 = version.getAsLong() == 3;
            introduce(new RespWriter(out.bytes(), resp3));
        }
    }

    private void introduce(RespWriter out) {
        out.map(7).bulk("server").bulk("redis").bulk("version").bulk(Service.REDIS_VERSION);
        out.bulk("proto").integer(resp3 ? 3 : 2).bulk("id").integer(id);
        out.bulk("mode").bulk(service.get().mode()).bulk("role").bulk("master");
        out.bulk("modules").array(0);
    }

    private void client(Request request, RespWriter out) {
        String subcommand = request.excerpt(1).toLowerCase(Locale.ROOT);
        int arity = switch (subcommand) {
            case "id", "getname", "info" -> 2;
            case "setname", "no-evict" -> 3;
            case "setinfo" -> 4;
            case "capa", "kill" -> Math.max(3, request.count());
            default -> request.count();
        };
        if (arity != request.count()) {
            out.error(Errors.wrongArity("client|" + subcommand));
            return;
        }
        switch (subcommand) {
            case "id" -> out.integer(id);
            case "getname" -> writeName(out);
            case "info" -> out.verbatim(describe());
            case "setname" -> setName(request.text(2), out);
            case "setinfo" -> setInfo(request, out);
            case "list", "kill" -> ClientList.answer(client, request, out);
            case "no-evict", "capa" -> out.ok();
            case "reply" -> out.error("ERR Ringway does not support CLIENT REPLY: every command gets its reply");
            case "tracking" ->
                out.error("ERR Ringway does not support CLIENT TRACKING: turn off the client's own caching");
            default ->
                Commands.helpOrRefuse(
                        Command.CLIENT,
                        request,
                        out,
                        "GETNAME",
                        "ID",
                        "INFO",
                        "KILL <ip:port>",
                        "KILL [ID <id>] [ADDR <ip:port>] [TYPE NORMAL] [SKIPME YES|NO]",
                        "LIST [ID <id>] [ADDR <ip:port>] [TYPE NORMAL]",
                        "SETINFO LIB-NAME|LIB-VER <value>",
                        "SETNAME <name>");
        }
    }

    private void writeName(RespWriter out) {
        if (name.isEmpty()) {
            out.nil();
        } else {
            out.bulk(name);
        }
    }

    private void setName(String newName, RespWriter out) {
        if (isPlain(newName)) {
            name = newName;
            out.ok();
        } else {
            out.error("ERR Client names" + NOT_PLAIN);
        }
    }

    private void setInfo(Request request, RespWriter out) {
        String value = request.text(3);
        if (!request.is(2, "lib-name") && !request.is(2, "lib-ver")) {
            out.error("ERR Unrecognized option '" + request.excerpt(2) + "'");
        } else if (!isPlain(value)) {
            out.error("ERR " + request.text(2) + NOT_PLAIN);
        } else if (request.is(2, "lib-name")) {
            library = value;
            out.ok();
        } else {
            libraryVersion = value;
            out.ok();
        }
    }

    private static boolean isPlain(String text) {
        return text.length() <= LONGEST_NAME && text.chars().allMatch(character -> character > ' ' && character <= '~');
    }
}
