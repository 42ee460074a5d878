package dev.ringway.net.transport;

import dev.ringway.net.wire.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * One thread and its connections. A <em>turn</em> reads the sockets that are ready, up to 64, and then writes to each socket
 * once. Connections borrow their buffers for a turn, so an idle one holds none. Only {@link #execute} and
 * {@link #schedule} may be called from other threads.
 */
public final class Loop implements Executor {
    private static final int READ_BYTES = 128 << 10;
    private static final int LARGEST_SPARE = 512 << 10;
    private static final int MOST_SPARE_BYTES = 8 << 20;
    private static final int READS_PER_TURN = 64;

    private final int index;
    private final EventLoop executor;
    private final ArrayDeque<Connection> due = new ArrayDeque<>();
    private final ArrayDeque<Bytes> spare = new ArrayDeque<>();
    private final Runnable turnEnd = this::endTurn;
    private final ByteBuf readBuffer =
            Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(READ_BYTES)));
    private Bytes scratch = new Bytes();
    private List<Runnable> dueSoon = new ArrayList<>();
    private List<Runnable> dueNext = new ArrayList<>();
    private int spareBytes;
    private int readsLeft = READS_PER_TURN;
    private boolean turnEndQueued;

    Loop(int index, EventLoop executor) {
        this.index = index;
        this.executor = executor;
    }

    public int index() {
        return index;
    }

    EventLoop executor() {
        return executor;
    }

    /** Runs a task on this loop, unless the loop has ended and with it all that the task could touch. */
    @Override
    public void execute(Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException e) {
            if (!executor.isShuttingDown()) {
                throw e;
            }
        }
    }

    /** Runs a task later, and returns what cancels it. */
    public Runnable schedule(long millis, Runnable task) {
        if (executor.isShuttingDown()) {
            return () -> {};
        }
        Future<?> timer = executor.schedule(task, millis, TimeUnit.MILLISECONDS);
        return () -> timer.cancel(false);
    }

    /** Runs a task in a millisecond or two. All such tasks share one timer, so that this costs next to nothing. */
    public void soon(Runnable task) {
        if (dueSoon.isEmpty() && dueNext.isEmpty()) {
            schedule(1, this::tick);
        }
        dueNext.add(task);
    }

    private void tick() {
        List<Runnable> tasks = dueSoon;
        dueSoon = dueNext;
        dueNext = new ArrayList<>();
        if (!dueSoon.isEmpty()) {
            schedule(1, this::tick);
        }
        tasks.forEach(Runnable::run);
    }

    /** Returns empty bytes to build one frame in. They are good until the next call. */
    public Bytes scratch() {
        if (scratch.array().length > LARGEST_SPARE) {
            scratch = new Bytes();
        }
        return scratch.clear();
    }

    Bytes borrow() {
        Bytes bytes = spare.pollLast();
        if (bytes == null) {
            return new Bytes(512);
        }
        spareBytes -= bytes.array().length;
        return bytes;
    }

    void giveBack(Bytes bytes) {
        int capacity = bytes.array().length;
        if (capacity <= LARGEST_SPARE && spareBytes + capacity <= MOST_SPARE_BYTES) {
            spareBytes += capacity;
            spare.addLast(bytes.clear());
        }
    }

    void atTurnEnd(Connection connection) {
        due.addLast(connection);
        if (!turnEndQueued) {
            turnEndQueued = true;
            execute(turnEnd);
        }
    }

    /** Ends the turn after the read in hand, so that a large frame leaves while it is still in the CPU's cache. */
    void shortenTurn() {
        readsLeft = 0;
    }

    // With many sockets ready, one long turn would leave the other side of each idle until its end.
    void afterRead() {
        if (--readsLeft <= 0) {
            flushDue();
        }
    }

    private void endTurn() {
        turnEndQueued = false;
        flushDue();
    }

    // Those that become due meanwhile wait for the next task, so that one busy client cannot keep the loop here.
    private void flushDue() {
        readsLeft = READS_PER_TURN;
        for (int left = due.size(); left > 0 && !due.isEmpty(); left--) {
            due.removeFirst().endTurn();
        }
    }

    /** Returns an allocator that gives every read the same buffer, for handlers that copy it out at once. */
    RecvByteBufAllocator sharedReads(int readsPerTurn) {
        return new DefaultMaxMessagesRecvByteBufAllocator(readsPerTurn) {
            @Override
            @SuppressWarnings("deprecation") // The method's own return type.
            public Handle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public ByteBuf allocate(ByteBufAllocator allocator) {
                        return readBuffer.clear();
                    }

                    @Override
                    public int guess() {
                        return READ_BYTES;
                    }
                };
            }
        };
    }
}
