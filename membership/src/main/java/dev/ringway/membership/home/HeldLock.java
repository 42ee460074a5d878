package dev.ringway.membership.home;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The operating system's lock on a file, which ends with its process. Paths must be real ones, without links. */
final class HeldLock implements AutoCloseable {
    // POSIX drops a process's lock when it closes any descriptor of the file, so a held file is never opened again.
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    private final Path path;
    private final FileChannel channel;

    private HeldLock(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static synchronized Optional<HeldLock> tryAcquire(Path path) throws IOException {
        if (HELD.containsKey(path)) {
            return Optional.empty();
        }
        FileChannel channel = FileChannel.open(path, CREATE, WRITE);
        try {
            if (channel.tryLock() == null) {
                return Optional.empty();
            }
            HELD.put(path, channel);
            return Optional.of(new HeldLock(path, channel));
        } finally {
            if (!HELD.containsKey(path)) {
                channel.close();
            }
        }
    }

    static synchronized boolean isHeld(Path path) throws IOException {
        if (HELD.containsKey(path)) {
            return true;
        }
        try (FileChannel channel = FileChannel.open(path, READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HeldLock.class) {
            HELD.remove(path, channel);
            channel.close();
        }
    }
}
