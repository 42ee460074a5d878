package dev.ringway.net.transport;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A fixed number of event loops. Closing them closes every connection that they carry. */
public final class Loops implements AutoCloseable {
    private final EventLoopGroup group;
    private final List<Loop> loops = new ArrayList<>();

    /** {@code name} starts the names of the threads. */
    public Loops(String name, int count) {
        group = new MultiThreadIoEventLoopGroup(count, new DefaultThreadFactory(name), Transport.BEST.handlers());
        group.forEach(executor -> loops.add(new Loop(loops.size(), (EventLoop) executor)));
    }

    /** Returns the loops in the order of their indexes. */
    public List<Loop> all() {
        return List.copyOf(loops);
    }

    EventLoopGroup group() {
        return group;
    }

    Loop of(EventLoop executor) {
        return loops.stream()
                .filter(loop -> loop.executor().equals(executor))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
