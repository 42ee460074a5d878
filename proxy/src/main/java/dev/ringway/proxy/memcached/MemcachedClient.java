package dev.ringway.proxy.memcached;

import dev.ringway.net.frontend.Clients;
import dev.ringway.net.frontend.Frontend;
import dev.ringway.net.frontend.Passwords;
import dev.ringway.net.memcache.TextRequest;
import dev.ringway.net.memcache.TextRequestScanner;
import dev.ringway.net.memcache.Verb;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Access;
import dev.ringway.proxy.route.Dispatcher;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.route.Silence;
import dev.ringway.proxy.server.Server;
import io.netty.channel.Channel;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One memcached client of a pool. Servers are asked for every reply, and those that it does not want end here. */
public final class MemcachedClient extends Frontend {
    // Clients choose their commands by the version.
    private static final String VERSION = "1.6.18";
    private static final int MOST_BYTES_BEFORE_AUTH = 4096;
    private static final Silence ALL = (reply, from, to) -> true;
    private static final Silence MISSES = (reply, from, to) -> Bytes.startsWith(reply, from, to, "EN");
    private static final Silence SUCCESSES = (reply, from, to) -> Bytes.startsWith(reply, from, to, "HD");

    private final TextRequestScanner scanner = new TextRequestScanner();
    private final Clients clients;
    private final Dispatcher dispatcher;
    private boolean authenticated;

    public MemcachedClient(Loop loop, Channel channel, Clients clients, Routing routing) {
        super(loop, channel, clients);
        this.clients = clients;
        dispatcher = new Dispatcher(this, routing);
        authenticated = dispatcher.config().listening().passwords().isEmpty();
    }

    @Override
    protected int take(byte[] bytes, int from, int to) {
        int end = scanner.scan(bytes, from, to, authenticated ? limits().requestBytes() : MOST_BYTES_BEFORE_AUTH);
        return end != TextRequestScanner.INCOMPLETE && handle(scanner.request()) ? end : NOT_YET;
    }

    private boolean handle(TextRequest request) {
        String fault = request.fault();
        if (fault != null) {
            answer(request, fault);
        } else if (!authenticated) {
            logIn(request);
        } else if (request.verb().firstKey() == 0 && request.verb() != Verb.FLUSH_ALL) {
            answerHere(request);
        } else if (!dispatcher.begin(false)) {
            return false;
        } else if (!forward(request)) {
            Plan plan = plan(request);
            if (plan == null) {
                return false;
            }
            plan.run(silence(request));
        }
        return true;
    }

    private boolean forward(TextRequest request) {
        Verb verb = request.verb();
        if (verb.firstKey() != 1 || (verb.retrieves() && request.count() > 2) || request.flag('b') > 0) {
            return false;
        }
        boolean writes = writes(request);
        Server server = dispatcher.direct(request.bytes(), request.start(1), request.end(1), writes);
        if (server == null) {
            return false;
        }
        byte[] frame = request.bytes();
        int from = request.start();
        int to = request.end();
        if (!request.isVerbatim()) {
            Bytes tidy = loop.scratch();
            request.addTo(tidy, null);
            frame = tidy.array();
            from = 0;
            to = tidy.size();
        }
        if (writes) {
            int key = from + request.end(0) - request.start(0) + 1;
            dispatcher
                    .write(server, frame, from, to, key, key + request.end(1) - request.start(1))
                    .setSilence(silence(request));
        } else if (verb.retrieves() && dispatcher.config().missLease() > 0) {
            dispatcher.readWithLease(server, Arrays.copyOfRange(frame, from, to), request.key(1), Retrievals.END);
        } else if (verb.retrieves()) {
            dispatcher.read(server, frame, from, to, Retrievals.END);
        } else {
            // Never shared: of those who read a stale item, the server picks one to renew it.
            dispatcher.readAlone(server, frame, from, to, metaMiss(request)).setSilence(silence(request));
        }
        return true;
    }

    private @Nullable Plan plan(TextRequest request) {
        Plan plan = new Plan(dispatcher);
        if (request.verb() == Verb.FLUSH_ALL) {
            String delay = request.count() > 1 ? " " + request.text(1) : "";
            if (request.count() > 2 || !delay.matches("( -?[0-9]{1,10})?")) {
                return plan.answering(Bytes.of("CLIENT_ERROR invalid exptime argument\r\n"));
            }
            return plan.addFlush(Bytes.of("flush_all" + delay + "\r\n"), Bytes.of("OK\r\n")) ? plan.agreeing() : null;
        }
        if (request.verb().retrieves()) {
            return Retrievals.fill(plan, request, this::shortLife);
        }
        byte[] key = request.key(1);
        Part part = plan.add(key, 0, key.length, access(request));
        if (part == null) {
            return null;
        }
        part.setMiss(request.verb() == Verb.MG || request.verb() == Verb.ME ? metaMiss(request) : null);
        request.addTo(part.frame(), part.isLent() ? this::shortLife : null);
        return plan;
    }

    private static Access access(TextRequest request) {
        boolean plain = request.flag('C') == 0 && request.flag('I') == 0;
        boolean replaces = switch (request.verb()) {
            case SET, DELETE -> true;
            case MD -> plain && request.flag('x') == 0;
            case MS ->
                plain
                        && (request.flag('M') == 0
                                || request.text(request.flag('M')).equalsIgnoreCase("MS"));
            default -> false;
        };
        return replaces ? Access.REPLACE : writes(request) ? Access.WRITE : Access.READ;
    }

    private static boolean writes(TextRequest request) {
        return switch (request.verb()) {
            case GET, GETS, ME -> false;
            case MG -> request.flag('T') > 0 || request.flag('N') > 0;
            default -> true;
        };
    }

    private static @Nullable Silence silence(TextRequest request) {
        if (!request.isQuiet()) {
            return null;
        }
        return request.verb() == Verb.MG ? MISSES : request.verb().isMeta() ? SUCCESSES : ALL;
    }

    // With the flags by which a client matches replies to requests.
    private static byte[] metaMiss(TextRequest request) {
        Bytes miss = new Bytes(32).add("EN");
        for (int word = 2; word < request.count() && request.verb() == Verb.MG; word++) {
            byte flag = request.bytes()[request.start(word)];
            if (flag == 'O') {
                miss.add(' ').add(request.text(word));
            } else if (flag == 'k') {
                miss.add(" k").add(request.text(1)).add(request.flag('b') > 0 ? " b" : "");
            }
        }
        return miss.endLine().toArray();
    }

    private long shortLife(long expiry) {
        int cap = dispatcher.config().failing().standInSeconds();
        long left = expiry > Item.LONGEST_RELATIVE_SECONDS ? expiry - System.currentTimeMillis() / 1000 : expiry;
        return expiry == 0 || left > cap ? cap : expiry;
    }

    // memcached's own way: the first command is a set whose value is a user's name, a space and a password.
    private void logIn(TextRequest request) {
        if (request.verb() != Verb.SET) {
            answer(request, "CLIENT_ERROR unauthenticated");
            return;
        }
        String password = request.data().substring(request.data().indexOf(' ') + 1);
        authenticated = Passwords.admit(dispatcher.config().listening().passwords(), Bytes.of(password));
        answer(request, authenticated ? "STORED" : "CLIENT_ERROR authentication failure");
    }

    private void answerHere(TextRequest request) {
        switch (request.verb()) {
            case QUIT -> end();
            case MN -> answer(request, "MN");
            case VERSION -> send(Bytes.of("VERSION " + VERSION + "\r\n"));
            case VERBOSITY -> answer(request, request.count() == 2 ? "OK" : "ERROR");
            default -> send(Bytes.of(request.count() == 1 && !request.isQuiet() ? stats() : "ERROR\r\n"));
        }
    }

    private String stats() {
        return String.join(
                        "\r\nSTAT ",
                        "STAT pid " + ProcessHandle.current().pid(),
                        "uptime " + ManagementFactory.getRuntimeMXBean().getUptime() / 1000,
                        "time " + System.currentTimeMillis() / 1000,
                        "version " + VERSION,
                        "curr_connections " + clients.counts().connected(),
                        "total_connections " + clients.counts().accepted())
                + "\r\nEND\r\n";
    }

    private void answer(TextRequest request, String line) {
        if (!request.isQuiet() || request.verb().isMeta()) {
            send(Bytes.of(line + "\r\n"));
        }
    }

    @Override
    protected long keptBytes() {
        return dispatcher.keptBytes();
    }

    @Override
    protected void closed() {
        dispatcher.close();
    }

    @Override
    protected void taken() {
        scanner.forget();
    }

    @Override
    protected byte[] protocolError(String cause) {
        return Bytes.of(cause + "\r\n");
    }

    @Override
    protected byte[] tooManyClients() {
        return Bytes.of("ERROR Too many open connections\r\n");
    }
}
