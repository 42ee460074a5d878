package dev.ringway.membership.home;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** A map in a file: agreed among the processes of one machine, or pushed there from elsewhere. */
final class FileHome implements Home {
    private final Path path;

    FileHome(Path path) {
        if (Files.isDirectory(path)) {
            throw new InputException(path.toString(), "it is a folder; name the map's file, such as map.json");
        }
        this.path = path;
    }

    @Override
    public String where() {
        return path.toString();
    }

    @Override
    public int capacity() {
        return TextFile.MAX_BYTES - (1 << 20);
    }

    @Override
    public Optional<byte[]> read() {
        try (InputStream in = Files.newInputStream(path)) {
            return Optional.of(in.readNBytes(TextFile.MAX_BYTES + 1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw refusal("", e);
        }
    }

    @Override
    public Optional<Snapshot> snapshot() {
        return read().map(map -> {
            Map<String, byte[]> seen = registrations();
            return new Snapshot(map, seen, next -> replace(map, seen, next));
        });
    }

    @Override
    public Map<String, byte[]> registrations() {
        try {
            return ProcessFolder.beside(path).live();
        } catch (NoSuchFileException e) {
            return Map.of();
        } catch (IOException e) {
            throw refusal("cannot list its processes: ", e);
        }
    }

    private boolean replace(byte[] expected, Map<String, byte[]> seen, byte[] next) {
        return storeIf(
                next,
                folder -> Arrays.equals(read().orElse(null), expected)
                        && seen.keySet().containsAll(folder.live().keySet()));
    }

    @Override
    public boolean create(byte[] map) {
        try {
            Files.createDirectories(path.toAbsolutePath().resolveSibling("."));
        } catch (IOException e) {
            throw refusal("cannot make its folder: ", e);
        }
        return storeIf(map, folder -> !Files.exists(path));
    }

    private interface Condition {
        boolean holds(ProcessFolder folder) throws IOException;
    }

    private boolean storeIf(byte[] map, Condition condition) {
        try {
            ProcessFolder folder = ProcessFolder.beside(path);
            try (HeldLock changing = folder.lock()) {
                if (!condition.holds(folder)) {
                    return false;
                }
                AtomicFile.write(path, map);
                return true;
            }
        } catch (IOException e) {
            // Syncing the folder can fail after the map is in place.
            throw Arrays.equals(read().orElse(null), map)
                    ? HomeException.unanswered(where(), "cannot sync it: " + e.getMessage(), e)
                    : refusal("cannot write it: ", e);
        }
    }

    @Override
    public Watch watch(Runnable hint) {
        return new FilePoller(path, hint);
    }

    @Override
    public Optional<Seat> register(String key, byte[] registration) {
        try {
            ProcessFolder folder = ProcessFolder.beside(path);
            try (HeldLock changing = folder.lock()) {
                return folder.enter(key, registration).map(lock -> new FileSeat(folder, key, lock));
            }
        } catch (IOException e) {
            throw refusal("cannot register beside it: ", e);
        }
    }

    // Whoever makes or changes a map makes its folder too, so a master that this user may not write is told apart.
    @Override
    public boolean isReadOnlyCopy() {
        if (!Files.exists(path)) {
            return false;
        }
        try {
            Files.createDirectories(ProcessFolder.beside(path).path());
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    @Override
    public Optional<Duration> lease() {
        return Optional.empty();
    }

    @Override
    public void close() {}

    private HomeException refusal(String doing, IOException failure) {
        String cause =
                String.valueOf(InputException.of("", failure).getMessage()).replaceFirst("^: ", "");
        return HomeException.refused(where(), doing + cause, failure);
    }

    private final class FileSeat implements Seat {
        private final ProcessFolder folder;
        private final String key;
        private final HeldLock lock;

        FileSeat(ProcessFolder folder, String key, HeldLock lock) {
            this.folder = folder;
            this.key = key;
            this.lock = lock;
        }

        @Override
        public boolean publish(byte[] registration) {
            if (!renew()) {
                return false;
            }
            try {
                folder.write(key, registration);
                return true;
            } catch (IOException e) {
                throw refusal("cannot register beside it: ", e);
            }
        }

        // It is lost if the folder was deleted, or if a link now leads to a map elsewhere.
        @Override
        public boolean renew() {
            try {
                return folder.has(key) && (!Files.exists(path) || folder.equals(ProcessFolder.beside(path)));
            } catch (IOException e) {
                throw refusal("", e);
            }
        }

        @Override
        public void close() {
            try (lock) {
                if (folder.has(key)) {
                    try (HeldLock changing = folder.lock()) {
                        folder.remove(key);
                        lock.close();
                    }
                }
            } catch (IOException e) {
                LoggerFactory.getLogger(FileHome.class)
                        .debug("{}: left a registration for the next process to clear", path, e);
            }
        }
    }
}
