package dev.ringway.store.rocksdb;

import dev.ringway.store.folder.NodeFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Unpacks RocksDB's library, loads it and deletes the file, so that no kill leaves a copy behind. */
final class NativeLibrary {
    private static final String PREFIX = "librocksdb";

    private NativeLibrary() {}

    /** Tries the temporary folder and then the node's own, as either may be full, read-only or mounted noexec. */
    static void load(Path data) {
        deleteCopies(data);
        List<String> failures = new ArrayList<>();
        for (Path place : List.of(Path.of(System.getProperty("java.io.tmpdir")), data)) {
            try {
                loadFrom(Files.createTempDirectory(place.toAbsolutePath(), PREFIX));
                return;
            } catch (IOException | RuntimeException | UnsatisfiedLinkError e) {
                failures.add(place + " (" + e.getMessage() + ")");
                if (place.equals(data) && e instanceof IOException cause) {
                    NodeFailure failure = NodeFailure.of(data, cannotLoad(failures), cause);
                    if (failure.isOutOfSpace()) {
                        throw failure;
                    }
                }
            }
        }
        throw new NodeFailure(cannotLoad(failures)
                + ". It needs a folder that can be written and is not mounted noexec; name one with"
                + " RINGWAY_JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
    }

    private static String cannotLoad(List<String> failures) {
        return "cannot load RocksDB's library from " + String.join(" or ", failures);
    }

    private static void loadFrom(Path folder) throws IOException {
        try {
            NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
            RocksDB.loadLibrary();
        } finally {
            deleteCopies(folder);
            folder.toFile().delete();
        }
    }

    private static void deleteCopies(Path folder) {
        File[] copies = folder.toFile().listFiles((parent, name) -> name.startsWith(PREFIX + "jni"));
        for (File copy : Objects.requireNonNullElse(copies, new File[0])) {
            copy.delete();
        }
    }
}
