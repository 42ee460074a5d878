package dev.ringway.membership.home;

import dev.ringway.formats.internal.AtomicFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The folder beside a map file. It holds the lock that orders changes, and for each process {@code KEY.json}, which
 * counts for as long as {@code KEY.lock} is held.
 */
record ProcessFolder(Path path) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(2);

    /** Finds it by the map's real path, so that all who reach one file share one folder. */
    static ProcessFolder beside(Path map) throws IOException {
        Path real = Files.exists(map)
                ? map.toRealPath()
                : map.toAbsolutePath().resolveSibling(".").toRealPath().resolve(map.getFileName());
        return new ProcessFolder(real.resolveSibling("." + real.getFileName() + ".d"));
    }

    /** Takes the lock under which the map is replaced, and under which processes come and go. */
    HeldLock lock() throws IOException {
        Files.createDirectories(path);
        for (long started = System.nanoTime(); System.nanoTime() - started < PATIENCE.toNanos(); ) {
            Optional<HeldLock> lock = HeldLock.tryAcquire(path.resolve("changing"));
            if (lock.isPresent()) {
                return lock.get();
            }
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
        throw new IOException("another process has held its lock for " + PATIENCE.toSeconds() + " s; is one paused?");
    }

    Map<String, byte[]> live() throws IOException {
        Map<String, byte[]> live = new HashMap<>();
        for (String key : keys()) {
            try {
                if (HeldLock.isHeld(lockOf(key))) {
                    live.put(key, Files.readAllBytes(contentOf(key)));
                }
            } catch (NoSuchFileException e) {
                // It is just coming or going. One that comes stops any commit that has not seen it.
            }
        }
        return live;
    }

    /** Under {@link #lock}: clears away what dead processes left, and takes the key if it is free. */
    Optional<HeldLock> enter(String key, byte[] content) throws IOException {
        for (String other : keys()) {
            if (!HeldLock.isHeld(lockOf(other))) {
                remove(other);
            }
        }
        Optional<HeldLock> lock = HeldLock.tryAcquire(lockOf(key));
        if (lock.isPresent()) {
            try {
                write(key, content);
            } catch (IOException e) {
                lock.get().close();
                throw e;
            }
        }
        return lock;
    }

    void write(String key, byte[] content) throws IOException {
        AtomicFile.write(contentOf(key), content);
    }

    boolean has(String key) {
        return Files.exists(lockOf(key));
    }

    /** Under {@link #lock}. */
    void remove(String key) throws IOException {
        Files.deleteIfExists(contentOf(key));
        Files.deleteIfExists(lockOf(key));
    }

    private List<String> keys() throws IOException {
        List<String> keys = new ArrayList<>();
        try (DirectoryStream<Path> locks = Files.newDirectoryStream(path, "*.lock")) {
            locks.forEach(lock -> keys.add(lock.getFileName().toString().replace(".lock", "")));
        } catch (NoSuchFileException e) {
            // No process has ever registered.
        }
        return keys;
    }

    private Path lockOf(String key) {
        return path.resolve(key + ".lock");
    }

    private Path contentOf(String key) {
        return path.resolve(key + ".json");
    }
}
