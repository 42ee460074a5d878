package dev.ringway.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringway.net.http.Site;
import dev.ringway.net.transport.Loop;
import dev.ringway.store.peer.PeerLink;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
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

    private final Loop loop;
    private final Consumer<Channel> peers;
    private final Consumer<Channel> clients;
    private final Site site;
    private Runnable cancelTimer = () -> {};
    private boolean admitted;
    private boolean browsing;

    Doorway(Loop loop, Consumer<Channel> peers, Consumer<Channel> clients, Site site) {
        this.loop = loop;
        this.peers = peers;
        this.clients = clients;
        this.site = site;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        cancelTimer = loop.schedule(PATIENCE_MILLIS, () -> {
            if (context.channel().isActive()) {
                admitted = true;
                clients.accept(context.channel());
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
        if (!browsing && isHttp(bytes)) {
            browsing = true;
            cancelTimer.run();
            site.accept(context.channel(), handler -> context.pipeline().addAfter(context.name(), null, handler));
        }
        if (browsing) {
            // An admitted connection reads into a buffer that all share, and HTTP's decoder keeps what it is given.
            if (context.channel().isActive()) {
                context.fireChannelRead(Unpooled.copiedBuffer(bytes));
            }
            bytes.release();
            return;
        }
        if (!admitted) {
            (PeerLink.startsWith(bytes.getByte(bytes.readerIndex())) ? peers : clients).accept(context.channel());
        }
        context.fireChannelRead(message);
        if (!context.isRemoved()) {
            context.pipeline().remove(this);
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
