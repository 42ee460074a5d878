package dev.ringway.store.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.ReplyScanner;
import dev.ringway.net.resp.Request;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.store.client.ServerException.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * One connection to a Redis-speaking server, for one thread. Requests are pipelined, and replies read one at a time, so
 * a slow reader holds the server back and memory stays small. After a {@link ServerException} it is of no further use.
 */
public final class RedisLink implements AutoCloseable {
    /** Twice what the store takes as one value, since Redis may encode it more loosely. */
    public static final int MAX_REPLY_BYTES = 32 << 20;

    /** Its first bytes, by which a node that has its fill of clients knows to let it in. They change nothing. */
    public static final String GREETING = "*1\r\n$5\r\nRESET\r\n";

    private static final int READ_BYTES = 256 << 10;
    private static final int WRITE_BYTES = 1 << 20;

    private final Address address;
    private final Duration patience;
    private final Socket plain = new Socket();
    private final ReplyScanner scanner = new ReplyScanner();
    private final Bytes output = new Bytes();
    private Socket socket = plain;
    private byte[] input = new byte[READ_BYTES];
    private int start;
    private int end;

    private RedisLink(Address address, Duration patience) {
        this.address = address;
        this.patience = patience;
    }

    /** Connects and logs in. {@code patience} is the longest that the server may be silent, now and later. */
    public static RedisLink open(Address address, Login login, Duration patience) {
        RedisLink link = new RedisLink(address, patience);
        try {
            link.connect(login);
            link.logIn(login);
            return link;
        } catch (ServerException e) {
            link.close();
            throw e;
        }
    }

    private void connect(Login login) {
        try {
            plain.connect(new InetSocketAddress(address.host(), address.port()), (int) patience.toMillis());
            plain.setSoTimeout((int) patience.toMillis());
            plain.setTcpNoDelay(true);
            if (login.tls().isPresent()) {
                encrypt(login.tls().get());
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void encrypt(SSLContext context) throws IOException {
        SSLSocket secure =
                (SSLSocket) context.getSocketFactory().createSocket(plain, address.host(), address.port(), true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        socket = secure;
        secure.startHandshake();
    }

    private void logIn(Login login) {
        output.add(GREETING);
        Frame welcome;
        try {
            welcome = read();
        } catch (ServerException e) {
            // A server hangs up on plain text if it expects TLS, and in TLS 1.3 only now if it wants a certificate.
            throw e.getCause() == null
                    ? e
                    : new ServerException(
                            e.mayPass() ? Kind.HUNG_UP : e.kind(), e.getMessage() + "; " + login.tlsHint());
        }
        if (welcome.isError() && welcome.text().contains("max number of clients")) {
            throw new ServerException(Kind.PASSING, address + ": it has reached its limit on clients");
        }
        byte[] password = login.password().getBytes(UTF_8);
        if (password.length > 0) {
            send(
                    login.user().isEmpty()
                            ? Request.of(Bytes.of("AUTH"), password)
                            : Request.of(Bytes.of("AUTH"), login.user().getBytes(UTF_8), password));
            // The reply is not shown, since a server that does not know AUTH quotes its arguments.
            Frame reply = read();
            if (reply.isError() && !reply.text().contains("without any password configured")) {
                throw new ServerException(Kind.LOGIN, address + ": it refuses the password");
            }
        }
        send(Request.of("PING"));
        Frame pong = read();
        if (pong.isError() && pong.text().startsWith("NOAUTH")) {
            throw new ServerException(Kind.LOGIN, address + ": it needs a password; " + login.passwordHint());
        }
    }

    public Address address() {
        return address;
    }

    /** Queues a request, which leaves with the next {@link #flush} or {@link #read}. */
    public void send(Request request) {
        output.add(request.bytes(), request.start(), request.end());
    }

    public void flush() {
        for (int at = 0; at < output.size(); at += WRITE_BYTES) {
            // A socket has no time limit for writing, and a paused server would block this for good.
            CompletableFuture<Void> written = new CompletableFuture<Void>();
            CompletableFuture<Void> watch = written.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(late -> {
                        close();
                        return null;
                    });
            try {
                socket.getOutputStream().write(output.array(), at, Math.min(WRITE_BYTES, output.size() - at));
            } catch (IOException e) {
                throw failure(watch.isDone() ? new SocketTimeoutException() : e);
            } finally {
                written.complete(null);
            }
        }
        output.clear();
    }

    /** Returns the next reply, which may be an error. */
    public Frame read() {
        flush();
        try {
            int after;
            while ((after = scanner.scan(input, start, end)) == ReplyScanner.INCOMPLETE) {
                fill();
            }
            Frame reply = new Frame(Arrays.copyOfRange(input, start, after));
            start = after;
            return reply;
        } catch (IOException e) {
            throw failure(e);
        } catch (ProtocolException e) {
            throw new ServerException(Kind.LASTING, address + ": " + e.getMessage());
        }
    }

    private void fill() throws IOException {
        if (end == input.length) {
            int kept = end - start;
            if (kept >= MAX_REPLY_BYTES) {
                throw new ServerException(
                        Kind.TOO_LARGE, address + ": a reply is larger than " + (MAX_REPLY_BYTES >> 20) + " MiB");
            }
            byte[] room =
                    kept > input.length / 2 && input.length < MAX_REPLY_BYTES ? new byte[2 * input.length] : input;
            System.arraycopy(input, start, room, 0, kept);
            input = room;
            start = 0;
            end = kept;
        }
        int count = socket.getInputStream().read(input, end, input.length - end);
        if (count < 0) {
            throw new EOFException("it closed the connection");
        }
        end += count;
    }

    /** Sends one request and returns its reply. An error becomes a {@link ServerException}. */
    public Frame call(String... request) {
        send(Request.of(request));
        Frame reply = read();
        if (reply.isError()) {
            throw refusal(request[0], reply.text());
        }
        return reply;
    }

    /** Returns the fields of a section of {@code INFO}. */
    public Map<String, String> info(String section) {
        return InfoText.fields(call("INFO", section).text());
    }

    /** Returns the exception for an error reply. */
    public ServerException refusal(String command, String error) {
        return new ServerException(
                isPassing(error) ? Kind.PASSING : Kind.LASTING, address + ": " + command + " failed: " + error);
    }

    /** Returns whether an error reply speaks of a state that should end soon. */
    public static boolean isPassing(String error) {
        return error.matches("(?s)(TRYAGAIN|CLUSTERDOWN|LOADING|BUSY|MASTERDOWN|ERR outcome unknown)\\b.*");
    }

    private ServerException failure(IOException cause) {
        if (cause instanceof SocketTimeoutException) {
            return new ServerException(Kind.PASSING, address + ": no answer for " + patience.toSeconds() + " s");
        }
        if (cause instanceof UnknownHostException) {
            return new ServerException(Kind.PASSING, address + ": the host is unknown");
        }
        // A connection that breaks later shows as a failure of TLS too.
        boolean handshake = cause instanceof SSLException && end == 0;
        ServerException failure = new ServerException(
                handshake ? Kind.LOGIN : Kind.PASSING,
                address + (handshake ? ": TLS failed: " : ": ") + Dialer.explain(cause));
        failure.initCause(cause);
        return failure;
    }

    @Override
    public void close() {
        try {
            plain.close();
        } catch (IOException e) {
            // Every reply that matters has been read.
        }
    }
}
