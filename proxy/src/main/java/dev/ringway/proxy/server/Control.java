package dev.ringway.proxy.server;

import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Connection;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Transport;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A blocking connection to a server, for probes and sweeps. One thread uses it, and never a loop's. */
public final class Control implements AutoCloseable {
    private static final int LEAST_PATIENCE_MILLIS = 3000;
    private static final int DELETES_AT_ONCE = 500;
    private static final byte[] LOST = {};

    final Dialer dialer;
    private final Fleet fleet;
    private final Loop loop;
    private final Socket socket;
    private final BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();
    private volatile String loss = "it closed the connection";
    private Identity identity = Identity.UNKNOWN;
    private boolean broken;
    private int patience = LEAST_PATIENCE_MILLIS;

    /** The server is alive, and will not serve this proxy as it is set up. */
    public static final class Refusal extends IOException {
        public Refusal(String cause) {
            super(cause);
        }
    }

    private Control(Fleet fleet, Dialer dialer) {
        this.fleet = fleet;
        this.dialer = dialer;
        loop = fleet.surroundings().eachLoop().get(0);
        socket = new Socket();
        loop.execute(() -> dialer.connect(loop, socket.channel(), socket));
    }

    /** Looks the server's name up afresh, connects and greets it. */
    public static Control open(Server server) throws IOException {
        Control control;
        try {
            control = new Control(server.fleet, locate(server));
        } catch (ChannelException e) {
            throw new IOException(Dialer.explain(e), e);
        }
        try {
            Dialect dialect = server.fleet.dialect();
            control.identity = dialect.identity(
                    control.callAll(dialect.greeting(server.fleet.config().connecting(), false)));
            control.patience = Math.max(
                    control.patience, server.fleet.config().connecting().timeout());
            return control;
        } catch (IOException e) {
            control.close();
            throw e;
        }
    }

    // A name with several addresses keeps the one in use. So does a name whose lookup fails.
    static Dialer locate(Server server) throws IOException {
        Address address = server.address();
        Dialer known = server.dialer;
        var tls = server.fleet.config().connecting().tls();
        try {
            boolean stays = known != null
                    && known.resolved() instanceof InetSocketAddress current
                    && List.of(InetAddress.getAllByName(address.host())).contains(current.getAddress());
            if (known == null || !stays) {
                return new Dialer(address, Transport.BEST.resolve(address), tls);
            }
        } catch (UnknownHostException e) {
            if (known == null) {
                throw new IOException("the name " + address.host() + " is not known", e);
            }
        }
        return new Dialer(address, known.resolved(), tls);
    }

    public Identity identity() {
        return identity;
    }

    /** Returns a name for the database that it has reached. If the server says who it is, any address gives the same. */
    String database() {
        return (identity.run().isEmpty() ? dialer.resolved() : identity.run()) + "/"
                + fleet.config().connecting().database();
    }

    /** Sends a request, and returns the first reply. */
    public byte[] call(byte[] request) throws IOException {
        return callAll(List.of(request)).get(0);
    }

    /** Sends requests that each get one reply. */
    public List<byte[]> callAll(List<byte[]> requests) throws IOException {
        Bytes all = new Bytes();
        requests.forEach(all::add);
        loop.execute(() -> socket.send(all));
        List<byte[]> answers = new ArrayList<>();
        while (answers.size() < requests.size()) {
            answers.add(read());
        }
        return answers;
    }

    /** Returns whether a reply has failed to come. Later ones would answer the wrong requests, so none is read. */
    boolean isBroken() {
        return broken;
    }

    public byte[] read() throws IOException {
        if (broken) {
            throw new IOException(loss);
        }
        try {
            if (replies.isEmpty()) {
                loop.execute(socket::afterFlush);
            }
            byte[] reply = replies.poll(patience, TimeUnit.MILLISECONDS);
            if (reply == null || reply.length == 0) {
                loss = reply == null ? "no reply within " + patience + " ms" : loss;
                broken = true;
                close();
                throw new IOException(loss);
            }
            return reply;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the proxy is stopping");
        }
    }

    /** Runs a sweep to its end. */
    public void sweep(Sweep sweep) throws IOException {
        if (!fleet.config().cache()) {
            throw new IllegalStateException("only a cache is swept");
        }
        refuseKeptDatabase();
        try {
            fleet.dialect().sweep(this, sweep);
        } catch (ProtocolException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new IOException("its list of keys cannot be read", e);
        }
    }

    /** Deletes keys, at the pace of the sweep if there is one. */
    public void delete(List<byte[]> keys, @Nullable Sweep pace) throws IOException {
        Dialect dialect = fleet.dialect();
        for (int first = 0; first < keys.size(); first += DELETES_AT_ONCE) {
            refuseKeptDatabase();
            List<byte[]> some = keys.subList(first, Math.min(keys.size(), first + DELETES_AT_ONCE)).stream()
                    .filter(key -> !OwnKeys.contains(key))
                    .toList();
            for (byte[] reply : callAll(some.stream().map(dialect::delete).toList())) {
                if (dialect.isError(reply, 0, reply.length)) {
                    throw new Refusal("it refuses to delete: " + words(reply));
                }
            }
            if (pace != null) {
                pace.pace(some.size());
            }
        }
    }

    private void refuseKeptDatabase() throws IOException {
        if (fleet.config().cache() && fleet.surroundings().keptDatabases.contains(database())) {
            throw new Refusal("nothing may be deleted there, as a pool without cache: true uses the same database");
        }
    }

    /** Returns the start of a reply, safe to log. */
    public static String words(byte[] reply) {
        return Bytes.text(reply, 0, Math.min(reply.length, 120))
                .strip()
                .replaceFirst("^-", "")
                .replaceAll("[^ -~]", "?");
    }

    @Override
    public void close() {
        loop.execute(socket::close);
    }

    /** Reads only when asked to, so that a long list of keys waits in the server. */
    private final class Socket extends Connection {
        private final Dialect.Framer framer = fleet.dialect().newFramer();

        Socket() {
            super(Control.this.loop, dialer.newChannel());
            channel.config().setAutoRead(false);
        }

        Channel channel() {
            return channel;
        }

        void send(Bytes requests) {
            write(requests.array(), 0, requests.size());
        }

        @Override
        protected int consume(byte[] bytes, int from, int to) {
            int at = from;
            for (int end; at < to && (end = framer.scan(bytes, at, to)) >= 0; at = end) {
                replies.add(Arrays.copyOfRange(bytes, at, end));
            }
            if (at == from) {
                wake();
            }
            return at;
        }

        @Override
        protected void afterFlush() {
            if (channel.isActive() && replies.isEmpty()) {
                channel.read();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            loss = Dialer.explain(cause);
            close();
        }

        @Override
        public void channelUnregistered(ChannelHandlerContext context) {
            replies.add(LOST);
        }
    }
}
