package dev.ringway.membership.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Watches a file by looking at it. The kernel's notifications would miss a link that is swapped further up the path, as
 * Kubernetes does, and a write from another machine.
 */
final class FilePoller implements Home.Watch {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
    // A copy made in place can keep the size and the time.
    private static final int LOOKS_PER_READ = 20;

    private volatile boolean closed;

    FilePoller(Path path, Runnable hint) {
        Thread thread = new Thread(() -> poll(path, new Hint(hint)), "ringway-file-watch");
        thread.setDaemon(true);
        thread.start();
    }

    private void poll(Path path, Runnable hint) {
        List<Object> last = List.of();
        for (long look = 0; !closed; look++) {
            List<Object> now = appearance(path);
            if (!now.equals(last) || look % LOOKS_PER_READ == 0) {
                hint.run();
            }
            last = now;
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    private static List<Object> appearance(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return Arrays.asList(file.fileKey(), file.lastModifiedTime(), file.size());
        } catch (IOException e) {
            return List.of();
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
