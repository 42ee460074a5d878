package dev.ringway.proxy.server;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all pools of one proxy share: its threads, and the databases that nothing may be deleted from. */
public final class Surroundings implements Executor, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Surroundings.class);

    final Set<String> keptDatabases = ConcurrentHashMap.newKeySet();
    private final Loops loops;
    private final List<Loop> all;
    private final ThreadPoolExecutor chores = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("ringway-chore", true),
            new ThreadPoolExecutor.DiscardPolicy());

    public Surroundings(int threads) {
        loops = new Loops("ringway-proxy", threads);
        all = loops.all();
    }

    public Loops loops() {
        return loops;
    }

    public List<Loop> eachLoop() {
        return all;
    }

    /** Runs work that may block on a thread of its own, unless the proxy has stopped. */
    @Override
    public void execute(Runnable chore) {
        chores.execute(() -> {
            try {
                chore.run();
            } catch (RuntimeException e) {
                if (!chores.isShutdown()) {
                    LOG.error("a fault in Ringway ended a task; please report it", e);
                }
            }
        });
    }

    public void later(long millis, Runnable chore) {
        all.get(0).schedule(millis, () -> execute(chore));
    }

    @Override
    public void close() {
        chores.shutdownNow();
        loops.close();
    }
}
