package dev.ringway.membership.gossip;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gossip over plain TCP. Each message is sealed with a shared secret, and is not encrypted. */
@SuppressWarnings("FutureReturnValueIgnored") // A message that cannot be sent is dropped.
public final class TcpLink implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(TcpLink.class);
    private static final int LENGTH_BYTES = 4;
    private static final int CONNECT_MILLIS = 2_000;

    private final Seal seal;
    private final String address;
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("ringway-gossip", true), NioIoHandler.newFactory());
    // Looking a host's name up blocks.
    private final ExecutorService dialler =
            Executors.newCachedThreadPool(new DefaultThreadFactory("ringway-gossip-dial", true));
    private final Map<String, CompletableFuture<Channel>> outgoing = new ConcurrentHashMap<>();
    private volatile Consumer<byte[]> receiver = message -> {};

    /** Listens on loopback; port 0 picks a free one. */
    public TcpLink(int port, String secret) {
        this("127.0.0.1", port, secret);
    }

    /**
     * Listens on the address at which the others will reach it.
     *
     * @param secret the same in all processes, of 16 characters or more
     * @throws IllegalArgumentException if it cannot listen there
     */
    public TcpLink(String host, int port, String secret) {
        seal = new Seal(secret);
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new Framing())
                .bind(host, port)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new IllegalArgumentException(
                    "gossip cannot listen on " + host + ":" + port + ": "
                            + bound.cause().getMessage(),
                    bound.cause());
        }
        address = host + ":" + ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public void listen(Consumer<byte[]> receiver) {
        this.receiver = receiver;
    }

    @Override
    public void send(String to, byte[] message) {
        CompletableFuture<Channel> mine = new CompletableFuture<>();
        CompletableFuture<Channel> connection = outgoing.putIfAbsent(to, mine);
        if (connection == null) {
            connection = mine;
            try {
                dialler.execute(() -> dial(to, mine));
            } catch (RejectedExecutionException e) {
                outgoing.remove(to, mine); // Closed.
            }
        }
        connection.thenAccept(channel -> {
            if (channel.isWritable()) {
                channel.writeAndFlush(Unpooled.wrappedBuffer(seal.of(message), message));
            } else {
                channel.close(); // The peer has stopped reading, or is gone. The next message dials again.
            }
        });
    }

    private void dial(String to, CompletableFuture<Channel> connection) {
        try {
            int colon = to.lastIndexOf(':');
            InetSocketAddress peer =
                    new InetSocketAddress(to.substring(0, colon), Integer.parseInt(to.substring(colon + 1)));
            // On the loop, which could otherwise end between two of the steps.
            loop.execute(() -> connect(peer, connection, () -> outgoing.remove(to, connection)));
        } catch (RuntimeException e) {
            LOG.debug("Cannot dial {}", to, e);
            outgoing.remove(to, connection);
        }
    }

    private void connect(InetSocketAddress peer, CompletableFuture<Channel> connection, Runnable ended) {
        if (peer.isUnresolved() || loop.isShuttingDown()) {
            ended.run();
            return;
        }
        ChannelFuture dialling = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .option(ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(MAX_MESSAGE, MAX_MESSAGE))
                .handler(new Framing())
                .connect(peer);
        dialling.addListener(dialled -> {
            if (dialled.isSuccess()) {
                dialling.channel().closeFuture().addListener(closed -> ended.run());
                connection.complete(dialling.channel());
            } else {
                ended.run(); // Netty has closed the channel.
            }
        });
    }

    @Override
    public void close() {
        dialler.shutdown();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private final class Framing extends ChannelInitializer<Channel> {
        @Override
        protected void initChannel(Channel channel) {
            channel.pipeline()
                    .addLast(new LengthFieldPrepender(LENGTH_BYTES))
                    .addLast(new LengthFieldBasedFrameDecoder(
                            LENGTH_BYTES + Seal.LENGTH + MAX_MESSAGE, 0, LENGTH_BYTES, 0, LENGTH_BYTES))
                    .addLast(new Receiving());
        }
    }

    private final class Receiving extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            byte[] shown = ByteBufUtil.getBytes(frame.readSlice(Seal.LENGTH));
            byte[] message = ByteBufUtil.getBytes(frame);
            if (seal.fits(shown, message)) {
                receiver.accept(message);
            } else {
                LOG.warn("Gossip from {} has another secret", context.channel().remoteAddress());
                context.close();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            LOG.debug("Closing the connection with {}", context.channel().remoteAddress(), failure);
            context.close();
        }
    }
}
