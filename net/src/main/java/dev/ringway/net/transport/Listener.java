package dev.ringway.net.transport;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.BiConsumer;

/** A socket that accepts connections, and deals them to the loops in turn. Closing it leaves them open. */
public final class Listener implements AutoCloseable {
    /** {@code reusePort} lets several processes listen on one port. */
    public record Options(int backlog, boolean reusePort, boolean keepAlive) {
        public static final Options DEFAULT = new Options(1024, false, true);
    }

    /** What the message of a failure to listen holds if another socket is there. */
    public static final String IN_USE = "Address already in use";

    private final Channel channel;

    private Listener(Channel channel) {
        this.channel = channel;
    }

    /**
     * Starts to listen. {@code accept} runs on each new channel's loop, and adds its handlers.
     *
     * @throws IOException with a message that names the address and the cause
     */
    public static Listener open(Loops loops, Address address, Options options, BiConsumer<Loop, Channel> accept)
            throws IOException {
        ChannelFactory<ServerChannel> channels = () -> Transport.BEST.serverChannel(address.isUnix());
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loops.group())
                .channelFactory(channels)
                .option(ChannelOption.SO_BACKLOG, options.backlog())
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel child) {
                        accept.accept(loops.of(child.eventLoop()), child);
                    }
                });
        try {
            if (address.isUnix()) {
                removeAbandonedSocket(Path.of(address.host()));
            } else {
                bootstrap.option(ChannelOption.SO_REUSEADDR, true);
                bootstrap.option(Transport.BEST.reusePort(), options.reusePort() ? true : null);
                bootstrap.childOption(ChannelOption.SO_KEEPALIVE, options.keepAlive());
            }
            ChannelFuture bound =
                    bootstrap.bind(Transport.BEST.resolve(address)).awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new IOException(Dialer.explain(bound.cause()), bound.cause());
            }
            return new Listener(bound.channel());
        } catch (IOException e) {
            throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
    }

    // Netty would unlink whatever is there: a running server's socket, or someone's file.
    private static void removeAbandonedSocket(Path path) throws IOException {
        if (!Files.exists(path)) {
            return;
        }
        if (!Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
            throw new IOException("a file that is no socket is in the way");
        }
        try (SocketChannel ignored = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
            throw new IOException(IN_USE);
        } catch (ConnectException e) {
            Files.delete(path);
        }
    }

    @Override
    public void close() {
        if (channel.isOpen()) {
            channel.close().awaitUninterruptibly();
        }
    }
}
