package dev.ringway.net.transport;

import dev.ringway.net.wire.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.handler.ssl.SslHandler;
import org.jspecify.annotations.Nullable;

/**
 * A socket as plain byte arrays, on one {@link Loop}'s thread. Input gathers until a subclass consumes it, and output
 * until the turn ends. No pooled buffer outlives a call here, so subclasses have nothing to release.
 */
public abstract class Connection extends ChannelInboundHandlerAdapter {
    private static final int LARGE = 16 << 10;
    // Netty counts a buffer as unsent until all of it has gone, so progress shows only in steps of this size.
    private static final int PIECE = 128 << 10;

    protected final Loop loop;
    protected final Channel channel;

    private @Nullable Bytes input;
    private int consumed;
    private @Nullable Bytes output;
    private boolean consuming;
    private boolean due;
    private boolean written;
    private boolean writable;

    protected Connection(Loop loop, Channel channel) {
        this.loop = loop;
        this.channel = channel;
        this.writable = channel.isActive();
    }

    /** Takes whole frames from the bytes, which are good only during the call. Returns the index of the rest. */
    protected abstract int consume(byte[] bytes, int from, int to);

    /** Runs at the end of a turn in which there was output or a {@link #wake}, before the output leaves. */
    protected void beforeFlush() {}

    protected void afterFlush() {}

    /** Returns false to keep the output until a later {@link #wake}. */
    protected boolean mayFlush() {
        return true;
    }

    /** Returns how many full buffers one turn may read. A connection that serves many clients needs more than one. */
    protected int readsPerTurn() {
        return 1;
    }

    /** Returns the whole size of the frame that is arriving, if that is known and the sender is trusted with the memory. */
    protected int expectedBytes() {
        return 0;
    }

    @Override
    public final void handlerAdded(ChannelHandlerContext context) {
        if (context.pipeline().get(SslHandler.class) == null) {
            channel.config().setRecvByteBufAllocator(loop.sharedReads(readsPerTurn()));
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        writable = true;
        wake();
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf buffer = (ByteBuf) message;
        try {
            if (input == null) {
                input = loop.borrow();
            }
            int length = buffer.readableBytes();
            if (length > input.array().length - input.size() && expectedBytes() > PIECE) {
                input.reserve(consumed + expectedBytes() + PIECE);
            }
            int at = input.extend(length);
            buffer.getBytes(buffer.readerIndex(), input.array(), at, length);
        } finally {
            buffer.release();
        }
        consumeInput();
        loop.afterRead();
    }

    /** Offers the input that is left to {@link #consume} again. */
    protected final void consumeInput() {
        Bytes bytes = input;
        if (bytes == null || consuming) {
            return;
        }
        consuming = true;
        try {
            consumed = consume(bytes.array(), consumed, bytes.size());
        } finally {
            consuming = false;
        }
        dropSpentInput();
    }

    protected final void dropSpentInput() {
        Bytes bytes = input;
        if (bytes == null || consuming) {
            return;
        }
        int spent = consumed - bytesToKeep();
        if (spent == bytes.size()) {
            input = null;
            consumed = 0;
            loop.giveBack(bytes);
        } else if (spent >= bytes.size() - spent) {
            bytes.removeFirst(spent);
            consumed -= spent;
        }
    }

    /** Returns how many of the bytes that were consumed last may yet be {@linkplain #unconsume put back}. */
    protected int bytesToKeep() {
        return 0;
    }

    /** Puts back bytes that were kept, and returns true, unless {@link #consume} is running. */
    protected final boolean unconsume(int bytes) {
        consumed -= consuming ? 0 : bytes;
        return !consuming;
    }

    /** Returns the memory that unconsumed input takes. */
    protected final int inputBytes() {
        return input == null ? 0 : input.array().length;
    }

    /** Returns how much output the kernel has not yet taken. */
    public final long unsentBytes() {
        ChannelOutboundBuffer queued = channel.unsafe().outboundBuffer();
        return (output == null ? 0 : output.size()) + (queued == null ? 0 : queued.totalPendingWriteBytes());
    }

    /** Returns the bytes to add output to. Ask again for each frame. */
    protected final Bytes output() {
        Bytes bytes = output;
        if (bytes == null) {
            bytes = loop.borrow();
            output = bytes;
            wake();
        } else if (bytes.size() >= PIECE && writable) {
            hand(bytes.array(), 0, bytes.size());
            bytes.clear();
        }
        return bytes;
    }

    /** Adds output, and spares a large frame one copy. */
    protected final void write(byte[] bytes, int from, int to) {
        Bytes earlier = output();
        if (to - from < LARGE || !writable) {
            earlier.add(bytes, from, to);
        } else {
            hand(earlier.array(), 0, earlier.size());
            earlier.clear();
            hand(bytes, from, to);
            loop.shortenTurn();
        }
    }

    /** Copies bytes to the channel, ahead of any {@link #output} that waits. */
    @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports failure to exceptionCaught.
    protected final void hand(byte[] bytes, int from, int to) {
        for (int at = from; at < to && channel.isActive(); at += PIECE) {
            int length = Math.min(PIECE, to - at);
            channel.write(channel.alloc().ioBuffer(length).writeBytes(bytes, at, length), channel.voidPromise());
            written = true;
        }
    }

    /** Asks for {@link #beforeFlush} and {@link #afterFlush} at the end of this turn. */
    public final void wake() {
        if (!due) {
            due = true;
            loop.atTurnEnd(this);
        }
    }

    final void endTurn() {
        try {
            boolean flushes = mayFlush();
            try {
                if (flushes) {
                    beforeFlush();
                }
            } finally {
                due = false;
            }
            if (flushes) {
                flush();
            }
            afterFlush();
        } catch (RuntimeException | OutOfMemoryError e) {
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    private void flush() {
        Bytes bytes = output;
        if (bytes != null && writable) {
            output = null;
            hand(bytes.array(), 0, bytes.size());
            loop.giveBack(bytes);
        }
        if (written) {
            written = false;
            channel.flush();
        }
    }

    /** Closes at once, and drops unsent output. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    public final void close() {
        channel.close();
    }
}
