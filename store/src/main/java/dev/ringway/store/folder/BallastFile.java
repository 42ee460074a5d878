package dev.ringway.store.folder;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that only holds room, so that the node has some when another program has filled the disk. Thread-safe. */
final class BallastFile {
    private static final Logger LOG = LoggerFactory.getLogger(BallastFile.class);
    private static final int STEP = 1 << 20;
    // The room is left free for long enough to be used.
    private static final Duration AFTER_RELEASE = Duration.ofSeconds(30);

    private final Path file;
    private volatile long size;
    private long growsFrom = System.nanoTime();

    BallastFile(Path file) {
        this.file = file;
        size = file.toFile().length();
    }

    long size() {
        return size;
    }

    /** Deletes it, and returns whether that gave any room. */
    synchronized boolean release() {
        long released = size;
        size = 0; // First, so that its room is never counted twice.
        if (released == 0 || !file.toFile().delete()) {
            return false;
        }
        LOG.info("Deleted {} to use its {} MiB", file, released >> 20);
        growsFrom = System.nanoTime() + AFTER_RELEASE.toNanos();
        return true;
    }

    /** Shrinks it to about this size, or takes one step towards it. Returns whether there is more to do. */
    synchronized boolean approach(long bytes) {
        try {
            if (bytes == 0 && size > 0) {
                Files.deleteIfExists(file);
                size = 0;
            } else if (size > 2 * bytes || (size + STEP <= bytes && System.nanoTime() - growsFrom >= 0)) {
                try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
                    size = size > bytes ? channel.truncate(bytes).size() : grow(channel);
                }
                return true;
            }
        } catch (IOException e) {
            LOG.debug("Cannot resize {}", file, e);
            size = file.toFile().length();
        }
        return false;
    }

    /** Writes random bytes, which take room on a file system that compresses too. */
    private static long grow(FileChannel channel) throws IOException {
        byte[] noise = new byte[STEP];
        ThreadLocalRandom.current().nextBytes(noise);
        channel.write(ByteBuffer.wrap(noise), channel.size());
        return channel.size();
    }
}
