package dev.ringway.store;

import dev.ringway.membership.home.Home;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.NodeFailure;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a data folder and runs its node. When a write finds the disk full to the last byte, the node stops as in a
 * crash, which the protocol allows for, and is started again as soon as there is room.
 */
public final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration BETWEEN_STARTS = Duration.ofSeconds(1);
    // A quota, or a lack of inodes, does not show in the free bytes.
    private static final int MOST_WAITS = 30;
    private static final long MORE_ROOM = 1 << 20;

    private final NodeSettings settings;
    private final Home home;
    private final DataFolder folder;
    private volatile @Nullable StoreNode node;
    private volatile boolean closed;

    /** Takes the folder. The caller closes the home afterwards. */
    public Supervisor(NodeSettings settings, Home home) {
        this.settings = settings;
        this.home = home;
        folder = DataFolder.open(settings.data());
    }

    /**
     * Returns when the node has been closed or has left the store.
     *
     * @throws RuntimeException as soon as it cannot start or go on for any cause but a full disk
     */
    public void run() {
        boolean waiting = false;
        while (!closed) {
            long freeAtStart = free();
            try {
                StoreNode started = StoreNode.start(settings, folder, home);
                node = started;
                waiting = false;
                started.await();
                return;
            } catch (RuntimeException e) {
                if (!(e instanceof NodeFailure failure && failure.isOutOfSpace())) {
                    if (node == null) {
                        folder.close();
                    }
                    throw e;
                }
                if (!waiting) {
                    LOG.warn("{}. Nothing is lost, and the node starts again as soon as there is room", e.getMessage());
                }
                waiting = true;
                long tooLittle = node == null ? freeAtStart : 0;
                stopNode();
                awaitRoom(tooLittle);
            }
        }
    }

    /** A start that fails has read the whole log and filled the disk once more, so the next waits for more room. */
    private void awaitRoom(long tooLittle) {
        folder.markNotReady();
        long least = tooLittle;
        for (int waits = 1; !closed; waits++) {
            least = Math.min(least, free());
            LockSupport.parkNanos(BETWEEN_STARTS.toNanos());
            // Only now, since the program that fills the disk would take this room too.
            folder.releaseBallast();
            if (!NodeFailure.hasNoRoom(folder.path()) && (free() >= least + MORE_ROOM || waits >= MOST_WAITS)) {
                return;
            }
        }
    }

    private long free() {
        return folder.path().toFile().getUsableSpace();
    }

    private void stopNode() {
        StoreNode running = node;
        if (running != null) {
            running.close();
        }
        node = null;
    }

    /** Stops the node in good order, and gives up the folder. */
    @Override
    public void close() {
        closed = true;
        stopNode();
        folder.close();
    }
}
