package dev.ringway.net.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to one server.
 *
 * @param resolved what {@link Transport#resolve} gave for the address
 */
public record Dialer(
        Address address, SocketAddress resolved, @Nullable SslContext tls) {
    /** Returns a channel to build a {@link Connection} on. */
    public Channel newChannel() {
        return Transport.BEST.channel(address.isUnix());
    }

    /** Starts to connect, with no time limit. A failure reaches the handler's {@code exceptionCaught}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The listeners take each outcome.
    public void connect(Loop loop, Channel channel, ChannelHandler handler) {
        channel.config().setConnectTimeoutMillis(0);
        if (!address.isUnix()) {
            channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        }
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc(), address.host(), address.port()));
        }
        channel.pipeline().addLast(handler);
        loop.executor().register(channel).addListener(registered -> {
            if (registered.isSuccess()) {
                channel.connect(resolved).addListener(connected -> {
                    if (!connected.isSuccess() && channel.pipeline().context(handler) != null) {
                        channel.pipeline().fireExceptionCaught(connected.cause());
                    }
                });
            }
        });
    }

    /** Returns the root of a network failure in a few words, without class names and system calls. */
    public static String explain(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = root.getMessage();
        return message == null ? "the connection failed" : message.replaceFirst("^.*\\) failed[^:]*: ", "");
    }
}
