package dev.ringway.store.folder;

import java.io.File;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a disk full while RocksDB still has room to flush, compact and log deletes. For one thread. */
public final class DiskSpace {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
    private static final long USUAL_RESERVE = 1L << 30;

    private final File folder;
    private final long reserve;
    private boolean full;

    /** The reserve is by default 1 GiB, or a third of a small disk. */
    public DiskSpace(Path folder, OptionalLong reserve) {
        this.folder = folder.toFile();
        this.reserve = reserve.orElse(Math.min(USUAL_RESERVE, this.folder.getTotalSpace() / 3));
    }

    public boolean isFull() {
        long free = folder.getUsableSpace();
        // A margin, so that each flush and compaction does not turn writes off and on.
        boolean now = free < (full ? reserve + reserve / 16 : reserve);
        if (now && !full) {
            LOG.warn(
                    "{} has {} MiB free, under the reserve of {} MiB, so writes to its slots are refused",
                    folder,
                    free >> 20,
                    reserve >> 20);
        } else if (full && !now) {
            LOG.info("{} has room again", folder);
        }
        full = now;
        return now;
    }
}
