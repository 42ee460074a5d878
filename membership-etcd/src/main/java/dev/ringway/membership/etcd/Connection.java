package dev.ringway.membership.etcd;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Tls;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A channel to one etcd server, and the login on it. Thread-safe. */
final class Connection implements AutoCloseable {
    private static final Metadata.Key<String> TOKEN = Metadata.Key.of("token", Metadata.ASCII_STRING_MARSHALLER);
    // With this, a server that has lost its leader refuses calls and ends watches, where it would leave them hanging.
    private static final Metadata.Key<String> NEEDS_LEADER =
            Metadata.Key.of("hasleader", Metadata.ASCII_STRING_MARSHALLER);
    private static final int LARGEST_REPLY = 64 << 20;
    private static final long SECONDS_BETWEEN_PINGS = 10;

    private final Access access;
    private final ManagedChannel channel;
    private volatile Optional<String> token = Optional.empty();

    Connection(InetSocketAddress server, Access access) {
        this.access = access;
        ChannelCredentials credentials =
                access.tls().map(Connection::credentials).orElseGet(InsecureChannelCredentials::create);
        channel = Grpc.newChannelBuilder(
                        "dns:///" + server.getHostString().replace("[", "%5B").replace("]", "%5D") + ":"
                                + server.getPort(),
                        credentials)
                .disableRetry()
                .disableServiceConfigLookUp()
                .maxInboundMessageSize(LARGEST_REPLY)
                .keepAliveTime(SECONDS_BETWEEN_PINGS, TimeUnit.SECONDS)
                .keepAliveTimeout(access.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .build();
    }

    private static ChannelCredentials credentials(Tls tls) {
        TlsChannelCredentials.Builder builder =
                TlsChannelCredentials.newBuilder().trustManager(tls.trust());
        tls.identity().ifPresent(builder::keyManager);
        return builder.build();
    }

    /** Sends one request. It is sent again only if etcd turned it away for want of a fresh login. */
    <Q, R> R call(MethodDescriptor<Q, R> method, Q request) {
        if (token.isEmpty()) {
            logIn();
        }
        try {
            return send(channel(), method, request);
        } catch (StatusRuntimeException e) {
            String cause = String.valueOf(e.getStatus().getDescription());
            boolean stale = e.getStatus().getCode() == Status.Code.UNAUTHENTICATED
                    || cause.contains("revision of auth store is old")
                    || cause.contains("user name is empty");
            if (!stale || access.login().isEmpty()) {
                throw e;
            }
            logIn();
            return send(channel(), method, request);
        }
    }

    private void logIn() {
        token = Optional.of(access.login().map(this::authenticate).orElse(""));
    }

    private String authenticate(Access.Login login) {
        AuthenticateRequest request = AuthenticateRequest.newBuilder()
                .setName(login.user())
                .setPassword(login.password())
                .build();
        try {
            return send(channel, AuthGrpc.getAuthenticateMethod(), request).getToken();
        } catch (StatusRuntimeException e) {
            // As with etcd's own client, logins can be given out before they are turned on.
            if (String.valueOf(e.getStatus().getDescription()).contains("authentication is not enabled")) {
                return "";
            }
            throw e;
        }
    }

    private <Q, R> R send(Channel on, MethodDescriptor<Q, R> method, Q request) {
        CallOptions options =
                CallOptions.DEFAULT.withDeadlineAfter(access.timeout().toMillis(), TimeUnit.MILLISECONDS);
        return ClientCalls.blockingUnaryCall(on, method, options, request);
    }

    /** Returns the channel with the latest login. */
    Channel channel() {
        Metadata headers = new Metadata();
        headers.put(NEEDS_LEADER, "true");
        token.filter(text -> !text.isEmpty()).ifPresent(text -> headers.put(TOKEN, text));
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
