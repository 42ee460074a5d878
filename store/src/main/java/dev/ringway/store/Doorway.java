package dev.ringway.store;

import dev.ringway.net.transport.Loop;
import dev.ringway.store.peer.PeerLink;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Consumer;

/** Tells a peer from a client by a connection's first byte, so that a node needs one port and one certificate. */
final class Doorway extends ChannelInboundHandlerAdapter {
    // A peer speaks at once. Whoever does not is a client, and counts towards the limit on clients.
    private static final long PATIENCE_MILLIS = 1000;

    private final Loop loop;
    private final Consumer<Channel> peers;
    private final Consumer<Channel> clients;
    private Runnable cancelTimer = () -> {};

    Doorway(Loop loop, Consumer<Channel> peers, Consumer<Channel> clients) {
        this.loop = loop;
        this.peers = peers;
        this.clients = clients;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        cancelTimer = loop.schedule(PATIENCE_MILLIS, () -> {
            if (context.channel().isActive()) {
                clients.accept(context.channel());
                context.pipeline().remove(this);
            }
        });
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        cancelTimer.run();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        if (!bytes.isReadable()) {
            bytes.release();
            return;
        }
        (PeerLink.startsWith(bytes.getByte(bytes.readerIndex())) ? peers : clients).accept(context.channel());
        context.fireChannelRead(message);
        if (!context.isRemoved()) {
            context.pipeline().remove(this);
        }
    }

    /** Such as a failed TLS handshake, which the other side reports. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
