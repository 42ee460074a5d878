package dev.ringway.replication;

import dev.ringway.replication.message.Envelope.Progress;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peers;
import dev.ringway.replication.replica.Disk;
import dev.ringway.replication.replica.Layout;

/**
 * Spots a disk that has gone back in time. Every envelope carries its sender's count of syncs, and peers remember the
 * highest and echo it. An echo from an earlier run that is above what this run found on disk proves a rollback.
 */
final class RollbackGuard {
    private static final int REMEMBER_MILLIS = 1000;

    private final Disk disk;
    private final Progress start;
    private long rememberedAt = Clock.NEVER;

    RollbackGuard(Disk disk, long boot) {
        this.disk = disk;
        start = new Progress(boot, disk.syncs());
        if (disk.load(Layout.ROLLED_BACK) != null) {
            throw new RolledBackException();
        }
    }

    Progress start() {
        return start;
    }

    void recall(Peers peers) {
        byte[] memories = disk.load(Layout.PEERS);
        if (memories != null) {
            peers.recall(memories);
        }
    }

    /** Now and then adds what is known of the peers' disks to a batch that is going to be synced anyway. */
    void remember(Peers peers, long now) {
        if (now - rememberedAt >= REMEMBER_MILLIS) {
            rememberedAt = now;
            disk.put(Layout.PEERS.key(), peers.memories());
        }
    }

    void check(Progress echo) {
        if (echo.boot() != start.boot() && echo.syncs() > start.syncs()) {
            // Marked, or else a few restarts would raise the count past what peers remember.
            disk.put(Layout.ROLLED_BACK.key(), new byte[0]);
            disk.flush();
            throw new RolledBackException();
        }
    }
}
