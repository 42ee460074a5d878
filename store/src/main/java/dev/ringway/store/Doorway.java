package dev.ringway.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.peer.PeerLink;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tells peers, clients and browsers apart by a connection's first bytes, so that a node needs one port and one certificate. */
final class Doorway extends ChannelInboundHandlerAdapter {
    // A peer speaks at once. Whoever does not counts towards the limit on clients, though it may yet prove a browser.
    private static final long PATIENCE_MILLIS = 1000;
    // "GET /key" alone is a Redis command, as typed into telnet.
    private static final Pattern HTTP = Pattern.compile("(GET|HEAD) /\\S* HTTP/1\\.[01]\r?\n");
    private static final int LONGEST_REQUEST_LINE = 4096;
    private static final ByteBuf TOOL = Unpooled.wrappedBuffer(Bytes.of(RedisLink.GREETING));

    /** Whoever takes a connection once it is known whose it is. An address may be for clients alone. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    interface Hosts {
        void client(Channel channel);

        /** Takes a client that is one of Ringway's own commands. */
        default void tool(Channel channel) {
            client(channel);
        }

        default void peer(Channel channel) {
            channel.close();
        }

        /** {@code prepend} puts each handler before the one given last. */
        default void browser(Channel channel, Consumer<ChannelHandler> prepend) {
            channel.close();
        }
    }

    private final Loop loop;
    private final Lobby unidentified;
    private final Hosts hosts;
    private Runnable cancelTimer = () -> {};
    private boolean admitted;
    private boolean browsing;

    Doorway(Loop loop, Lobby unidentified, Hosts hosts) {
        this.loop = loop;
        this.unidentified = unidentified;
        this.hosts = hosts;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Channel channel = context.channel();
        Runnable admit = () -> {
            stopWaiting(channel);
            if (channel.isActive()) {
                admitted = true;
                hosts.client(channel);
            }
        };
        cancelTimer = loop.schedule(PATIENCE_MILLIS, admit);
        unidentified.add(channel, admit);
    }

    private void stopWaiting(Channel channel) {
        cancelTimer.run();
        unidentified.remove(channel);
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
        if (!browsing && isHttp(bytes)) {
            browsing = true;
            stopWaiting(context.channel());
            hosts.browser(context.channel(), handler -> context.pipeline().addAfter(context.name(), null, handler));
        }
        if (browsing) {
            // An admitted connection reads into a buffer that all share, and HTTP's decoder keeps what it is given.
            if (context.channel().isActive()) {
                context.fireChannelRead(Unpooled.copiedBuffer(bytes));
            }
            bytes.release();
            return;
        }
        stopWaiting(context.channel());
        handOver(context.channel(), bytes);
        context.fireChannelRead(message);
        if (!context.isRemoved()) {
            context.pipeline().remove(this);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    private void handOver(Channel channel, ByteBuf first) {
        boolean peer = PeerLink.startsWith(first.getByte(first.readerIndex()));
        if (admitted) {
            if (peer) {
                channel.close(); // It was late, and will call again at once.
            }
        } else if (peer) {
            hosts.peer(channel);
        } else if (first.equals(TOOL)) {
            hosts.tool(channel);
        } else {
            hosts.client(channel);
        }
    }

    private static boolean isHttp(ByteBuf bytes) {
        int length = Math.min(bytes.readableBytes(), LONGEST_REQUEST_LINE);
        return bytes.getByte(bytes.readerIndex()) != '*'
                && HTTP.matcher(bytes.toString(bytes.readerIndex(), length, ISO_8859_1))
                        .lookingAt();
    }

    /** Such as a failed TLS handshake, which the other side reports. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
