package dev.ringway.store.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.formats.InputException;
import dev.ringway.net.transport.Connection;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import dev.ringway.replication.data.FormatException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The one connection between two members. A frame is its payload's length in four bytes, its {@link Kind} in one, and
 * the payload. Everything here runs on the node's loop.
 */
public final class PeerLink extends Connection {
    private static final int HEADER = Integer.BYTES + 1;
    private static final int MAX_PAYLOAD = 80 << 20;
    private static final int LARGEST_KEPT_OUTBOX = 1 << 20;
    private static final int READS_PER_TURN = 32;
    private static final String NO_MEMORY = "this node has no memory for a message to it";
    private static final Kind[] KINDS = Kind.values();
    private static final byte[] NO_TAIL = {};

    private final Mesh mesh;
    private final Handshake handshake;
    private final boolean calling;
    private Bytes outbox = new Bytes();
    private boolean unflushed;
    private boolean ended;
    private boolean leaving;
    private boolean left;
    private long heardAt = Monotonic.millis();
    private int expectedBytes;
    private long pulse = -1;
    private long pulseHeardAt;

    PeerLink(Mesh mesh, Loop loop, Channel channel, Credentials self, long callee) {
        super(loop, channel);
        this.mesh = mesh;
        handshake = new Handshake(self, callee);
        calling = callee != 0;
    }

    /** Returns whether a connection that starts with this byte is a peer's. No Redis client sends it first. */
    public static boolean startsWith(byte first) {
        return first == 0;
    }

    public long member() {
        return handshake.peer();
    }

    /** Returns whether both sides are proven and the connection stands. */
    public boolean isOpen() {
        return handshake.isDone() && !ended;
    }

    public Handshake.Introduction introduction() {
        return handshake.introduction();
    }

    boolean wasCalling() {
        return calling;
    }

    /** Returns whether the peer ended it with a {@link Kind#FAREWELL}. */
    public boolean hasLeft() {
        return left;
    }

    /** Leaves the closing to the peer, since closing with unread input could destroy the frames on their way. */
    void sayFarewell() {
        if (!leaving) {
            leaving = true;
            send(Kind.FAREWELL, new byte[0]);
        }
    }

    public long heardAt() {
        return heardAt;
    }

    /** Returns the last reading of the peer's clock, or -1. At {@link #pulseHeardAt} that clock showed at least this. */
    public long pulse() {
        return pulse;
    }

    public long pulseHeardAt() {
        return pulseHeardAt;
    }

    /** Returns how many bytes wait to be sent. */
    public long backlog() {
        return outbox.size() + unsentBytes();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        super.channelActive(context);
        if (calling) {
            send(Kind.HANDSHAKE, handshake.open());
        }
    }

    public void send(Kind kind, byte[] payload) {
        send(kind, payload, payload.length);
    }

    public void send(Kind kind, byte[] payload, int length) {
        send(kind, payload, length, NO_TAIL);
    }

    /** Copies a frame to be sent when the turn ends. Its payload is {@code length} bytes of the head, and the tail. */
    @SuppressWarnings("EnumOrdinal") // Kind says that its order is fixed.
    public void send(Kind kind, byte[] head, int length, byte[] tail) {
        if (ended) {
            return;
        }
        try {
            int at = outbox.extend(HEADER);
            ByteBuffer.wrap(outbox.array()).putInt(at, length + tail.length).put(at + Integer.BYTES, (byte)
                    kind.ordinal());
            add(head, length);
            add(tail, tail.length);
            wake();
        } catch (OutOfMemoryError e) {
            end(NO_MEMORY);
        }
    }

    private void add(byte[] bytes, int length) {
        if (length < LARGEST_KEPT_OUTBOX) {
            outbox.add(bytes, 0, length);
        } else {
            handOutbox();
            hand(bytes, 0, length);
        }
    }

    private void handOutbox() {
        hand(outbox.array(), 0, outbox.size());
        unflushed |= outbox.size() > 0;
        outbox = outbox.size() > LARGEST_KEPT_OUTBOX ? new Bytes() : outbox.clear();
    }

    /** A large value must not take as many turns to arrive as it has buffers, since a busy node's turns are long. */
    @Override
    protected int readsPerTurn() {
        return READS_PER_TURN;
    }

    @Override
    protected int expectedBytes() {
        return expectedBytes;
    }

    void sendPulse() {
        send(
                Kind.PULSE,
                ByteBuffer.allocate(Long.BYTES).putLong(Monotonic.millis()).array());
    }

    /** Has its own outbox, so that the mesh can call this before the turn ends. */
    @Override
    protected void beforeFlush() {
        try {
            handOutbox();
        } catch (OutOfMemoryError e) {
            end(NO_MEMORY);
        }
        if (unflushed) {
            unflushed = false;
            channel.flush();
        }
    }

    @Override
    protected int consume(byte[] bytes, int from, int to) {
        heardAt = Monotonic.millis();
        ByteBuffer all = ByteBuffer.wrap(bytes);
        int at = from;
        expectedBytes = 0;
        try {
            while (!ended && to - at >= HEADER) {
                int length = all.getInt(at);
                int kind = bytes[at + Integer.BYTES];
                int longest = handshake.isDone() ? MAX_PAYLOAD : Handshake.MAX_MESSAGE_BYTES;
                if (length < 0 || length > longest || kind < 0 || kind >= KINDS.length) {
                    throw new FormatException("it does not speak the protocol of a store's peers");
                }
                if (to - at - HEADER < length) {
                    expectedBytes = HEADER + length;
                    break;
                }
                take(KINDS[kind], all.slice(at + HEADER, length));
                at += HEADER + length;
            }
        } catch (FormatException e) {
            send(Kind.REFUSAL, String.valueOf(e.getMessage()).getBytes(UTF_8));
            beforeFlush();
            end(String.valueOf(e.getMessage()));
        }
        if (at < to && isOpen()) {
            mesh.deliverPart(this);
        }
        return ended ? to : at;
    }

    private void take(Kind kind, ByteBuffer payload) {
        if (leaving && kind != Kind.FAREWELL) {
            return;
        }
        if (kind == Kind.REFUSAL) {
            end(InputException.printable(UTF_8.decode(payload).toString()));
        } else if (handshake.isDone() == (kind == Kind.HANDSHAKE)) {
            throw new FormatException("a frame came out of turn");
        } else if (kind == Kind.HANDSHAKE) {
            shakeHands(payload);
        } else if (kind == Kind.FAREWELL) {
            left = true;
            end("it has stopped");
        } else if (kind == Kind.PULSE && payload.remaining() == Long.BYTES) {
            pulse = payload.getLong();
            pulseHeardAt = heardAt;
        } else {
            mesh.deliver(this, kind, payload);
        }
    }

    private void shakeHands(ByteBuffer payload) {
        int start = payload.arrayOffset();
        byte[] answer = handshake.hear(Arrays.copyOfRange(payload.array(), start, start + payload.remaining()));
        if (answer != null) {
            send(Kind.HANDSHAKE, answer);
        }
        if (handshake.isDone()) {
            sendPulse();
            mesh.opened(this);
        }
    }

    void end(String cause) {
        if (!ended) {
            ended = true;
            if (channel.isRegistered()) {
                close();
            }
            mesh.ended(this, cause);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        end(Dialer.explain(cause));
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        end("the connection was closed");
    }
}
