package dev.ringway.membership.etcd;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.HomeAddress;
import dev.ringway.membership.home.HomeException;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Talks to one of etcd's servers, and turns to the next when that one fails. It never sends a write twice. */
final class Client implements AutoCloseable {
    private static final Set<Status.Code> DEFINITE = Set.of(
            Status.Code.INVALID_ARGUMENT,
            Status.Code.PERMISSION_DENIED,
            Status.Code.UNAUTHENTICATED,
            Status.Code.NOT_FOUND,
            Status.Code.OUT_OF_RANGE,
            Status.Code.RESOURCE_EXHAUSTED,
            Status.Code.UNIMPLEMENTED);

    private final HomeAddress address;
    private final Access access;
    private int server;
    private Connection connection;
    private boolean closed;

    Client(HomeAddress address, Access access) {
        this.address = address;
        this.access = access;
        server = ThreadLocalRandom.current().nextInt(address.servers().size());
        connection = new Connection(address.servers().get(server), access);
    }

    /** Makes a call that is safe to repeat, on each server in turn and then on a new connection to the first. */
    <Q, R> R read(MethodDescriptor<Q, R> method, Q request) {
        for (int failures = 0; ; failures++) {
            try {
                return write(method, request);
            } catch (HomeException e) {
                if (!e.isDoubtful()
                        || failures == address.servers().size()
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            }
        }
    }

    <Q, R> R write(MethodDescriptor<Q, R> method, Q request) {
        Connection used = current();
        try {
            return used.call(method, request);
        } catch (StatusRuntimeException e) {
            String cause = String.valueOf(e.getStatus().getDescription()).replace("etcdserver: ", "");
            if (cause.contains("database space exceeded")) {
                // The write that first passes the quota gets this error, and is stored all the same.
                throw HomeException.unanswered(address.toString(), "etcd is full: " + cause, e);
            }
            if (DEFINITE.contains(e.getStatus().getCode())) {
                throw HomeException.refused(
                        address.toString(),
                        "etcd refused: " + cause.replace("user name is empty", "it needs a user and password"),
                        e);
            }
            if (!Thread.currentThread().isInterrupted()) {
                leave(used);
            }
            throw HomeException.unanswered(address.toString(), "cannot reach etcd: " + explain(e, cause), e);
        }
    }

    private String explain(StatusRuntimeException failure, String description) {
        if (failure.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
            return "no answer within " + access.timeout().toMillis() + " ms";
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String cause = failure.getCause() == null || root.getMessage() == null ? description : root.getMessage();
        return cause.lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("^finishConnect.*?: ", "")
                        .replaceFirst("^not an SSL/TLS record.*", "it does not speak TLS")
                + (access.tls().isEmpty() && cause.contains("closed") ? "; does it need TLS?" : "");
    }

    private synchronized void leave(Connection failed) {
        if (failed.equals(connection) && !closed) {
            failed.close();
            server = (server + 1) % address.servers().size();
            connection = new Connection(address.servers().get(server), access);
        }
    }

    private synchronized Connection current() {
        return connection;
    }

    /** Returns a channel for a stream, to the server and with the login of the latest call. */
    Channel channel() {
        return current().channel();
    }

    @Override
    public synchronized void close() {
        closed = true;
        connection.close();
    }
}
