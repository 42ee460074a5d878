package dev.ringway.formats.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file so that a reader, or the disk after a crash, sees the old content or the new, whole. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Follows a symbolic link and keeps the file's permissions. A pipe or a device is simply written to. */
    public static void write(Path path, byte[] content) throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            Files.write(path, content);
            return;
        }
        Path target = exists ? path.toRealPath() : path.toAbsolutePath();
        Path draft = target.resolveSibling("." + target.getFileName() + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        PosixFileAttributeView posix = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        try {
            try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
                if (exists && posix != null) {
                    Files.setPosixFilePermissions(draft, posix.readAttributes().permissions());
                }
                Channels.newOutputStream(channel).write(content);
                channel.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            if (posix != null) { // Windows cannot open a folder.
                try (FileChannel folder = FileChannel.open(target.resolveSibling("."), READ)) {
                    folder.force(true);
                }
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
