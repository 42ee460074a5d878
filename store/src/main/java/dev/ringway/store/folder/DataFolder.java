package dev.ringway.store.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.AtomicFile;
import dev.ringway.formats.map.MapFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's data folder, which one process at a time has open. */
public final class DataFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
    private static final String LOCK = "lock";
    private static final String PID = "pid";
    private static final String READY = "ready";
    private static final String IDENTITY = "identity.yml";
    private static final String INODE = "inode";
    private static final String MAP = "last-map.json";
    private static final String PROTECTION = "protection";
    private static final String DATABASE = "rocksdb";
    private static final String LIBRARY = "librocksdb";
    private static final String BALLAST = "ballast";
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private final Path path;
    private final FileChannel lock;
    private final BallastFile ballast;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
        ballast = new BallastFile(path.resolve(BALLAST));
    }

    /** Makes the folder if need be, for its owner alone, and takes it for this process. */
    public static DataFolder open(Path path) {
        try {
            makePrivate(path);
            DataFolder folder = new DataFolder(path, FileChannel.open(path.resolve(LOCK), CREATE, WRITE));
            if (!tryLock(folder.lock)) {
                folder.lock.close();
                throw new NodeFailure(path + " is in use by another process"
                        + holder(path).stream()
                                .mapToObj(pid -> ", " + pid)
                                .findAny()
                                .orElse("") + "; each node needs a data folder of its own");
            }
            Files.deleteIfExists(path.resolve(READY));
            folder.recordHolder();
            return folder;
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** Also in the lock file, which is overwritten in place and so needs no free space. */
    private void recordHolder() throws IOException {
        long pid = ProcessHandle.current().pid();
        try {
            write(PID, pid);
        } catch (NodeFailure e) {
            if (!e.isOutOfSpace()) {
                throw e;
            }
            Files.deleteIfExists(path.resolve(PID));
        }
        lock.truncate(lock.write(ByteBuffer.wrap((pid + "\n").getBytes(UTF_8)), 0));
    }

    private static OptionalLong holder(Path path) {
        OptionalLong pid = number(path.resolve(PID));
        return pid.isPresent() ? pid : number(path.resolve(LOCK));
    }

    /** Makes a folder that only its owner can enter, unless it exists. */
    public static void makePrivate(Path path) throws IOException {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path, PosixFilePermissions.asFileAttribute(PRIVATE));
            }
        } catch (FileAlreadyExistsException e) {
            throw new InputException(path.toString(), "it is a file, not a folder");
        }
    }

    /** Deletes what a node has stored in a folder that no process has open, and leaves any other files. */
    public static void erase(Path path) {
        Set<String> own = Set.of(DATABASE, IDENTITY, INODE, LOCK, PID, READY, BALLAST, PROTECTION);
        // Only its own entries are entered, since a volume's lost+found is closed to all but root.
        try (Stream<Path> entries = Files.list(path)) {
            for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                String name = String.valueOf(entry.getFileName());
                if (own.contains(name) || name.startsWith(LIBRARY)) {
                    deleteTree(entry);
                }
            }
            // Last, since it is what shows that the node has left.
            Files.deleteIfExists(keptMapIn(path));
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    private static void deleteTree(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Returns whether a node has stored anything in a folder. */
    public static boolean holdsData(Path path) {
        return Stream.of(DATABASE, IDENTITY, MAP).map(path::resolve).anyMatch(Files::exists);
    }

    /** Returns whether a folder has no database, or surely one that the store of this map no longer counts on. */
    public static boolean isSpare(Path path, ClusterMap map) {
        if (!Files.exists(path.resolve(IDENTITY))) {
            return !Files.exists(path.resolve(DATABASE));
        }
        Identity identity = Identity.parse(TextFile.read(path.resolve(IDENTITY)));
        return identity.cluster().equals(map.cluster())
                && map.roster()
                        .filter(roster -> roster.memberOn(identity.disk()).isEmpty())
                        .isPresent();
    }

    public static Path keptMapIn(Path path) {
        return path.resolve(MAP);
    }

    /** Returns whether a file is the copy of the map in a node's folder. */
    public static boolean isKeptMap(Path file) {
        return file.endsWith(MAP) && Files.exists(file.resolveSibling(IDENTITY));
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** Returns the process that has a folder open. The lock decides, since a dead process's id may be reused. */
    public static OptionalLong user(Path path) {
        try (FileChannel channel = FileChannel.open(path.resolve(LOCK), WRITE)) {
            return tryLock(channel) ? OptionalLong.empty() : holder(path);
        } catch (NoSuchFileException e) {
            return OptionalLong.empty();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** Returns whether that process has begun to serve from a folder. */
    public static boolean isReady(Path path, long pid) {
        return number(path.resolve(READY)).equals(OptionalLong.of(pid));
    }

    public void markReady() {
        if (!Files.exists(path.resolve(PID))) {
            write(PID, ProcessHandle.current().pid());
        }
        write(READY, ProcessHandle.current().pid());
    }

    public void markNotReady() {
        path.resolve(READY).toFile().delete();
    }

    BallastFile ballast() {
        return ballast;
    }

    public void releaseBallast() {
        ballast.release();
    }

    public Path path() {
        return path;
    }

    public Path database() {
        return path.resolve(DATABASE);
    }

    /** Makes the database's folder if need be, and closes it to others, whatever the mode of the folder around it. */
    public Path privateDatabase() {
        try {
            makePrivate(database());
            if (!Files.getPosixFilePermissions(database()).equals(PRIVATE)) {
                restrict(database());
            }
            return database();
        } catch (IOException e) {
            throw failure(database(), e);
        }
    }

    // A volume may give every file a fixed owner and mode, and the node can still work there.
    private static void restrict(Path folder) {
        try {
            Files.setPosixFilePermissions(folder, PRIVATE);
        } catch (IOException e) {
            LOG.warn("Cannot close {} to other users: {}", folder, e.getMessage());
        }
    }

    /** Returns whose the folder is, unless it is new. */
    public Optional<Identity> identity() {
        return read(IDENTITY).map(Identity::parse);
    }

    public void adopt(Identity identity) {
        write(IDENTITY, identity.toBytes());
        write(INODE, inode());
    }

    /** Refuses a folder that was copied or restored, which may have forgotten what the original promised. */
    public void requireOriginal(String node) {
        long inode = inode();
        OptionalLong recorded = number(path.resolve(INODE));
        if (recorded.isEmpty()) {
            write(INODE, inode);
        } else if (recorded.getAsLong() != inode) {
            throw NodeFailure.needsReplacing(
                    path + " is a copy. If it was made after the node last ran, delete " + path.resolve(INODE)
                            + " and start again. If it is older, it has forgotten writes",
                    node);
        }
    }

    private long inode() {
        try {
            return (Long) Files.getAttribute(path.resolve(IDENTITY), "unix:ino");
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** Returns the last map that the node held, by which it starts when the map's home is down. */
    public Optional<ClusterMap> keptMap() {
        return read(MAP).map(MapFile::parse);
    }

    public void keep(ClusterMap map) {
        write(MAP, MapFile.toBytes(map));
    }

    /** Returns the names of the ways in which the node has kept strangers out. */
    public Set<String> protections() {
        try {
            return Files.exists(protectionFile()) ? Set.copyOf(Files.readAllLines(protectionFile())) : Set.of();
        } catch (IOException e) {
            throw failure(protectionFile(), e);
        }
    }

    public void keepProtections(Set<String> names) {
        write(PROTECTION, (String.join("\n", new TreeSet<>(names)) + "\n").getBytes(UTF_8));
    }

    public Path protectionFile() {
        return path.resolve(PROTECTION);
    }

    private Optional<TextFile> read(String name) {
        return Optional.of(path.resolve(name)).filter(Files::exists).map(TextFile::read);
    }

    private static OptionalLong number(Path file) {
        try {
            return OptionalLong.of(Long.parseLong(Files.readString(file).strip()));
        } catch (IOException | NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    private void write(String name, long number) {
        write(name, (number + "\n").getBytes(UTF_8));
    }

    private void write(String name, byte[] content) {
        try {
            AtomicFile.write(path.resolve(name), content);
        } catch (IOException e) {
            NodeFailure failure = failure(path.resolve(name), e);
            if (!failure.isOutOfSpace() || !ballast.release()) {
                throw failure;
            }
            write(name, content);
        }
    }

    private static NodeFailure failure(Path file, IOException cause) {
        String message =
                String.valueOf(InputException.of(file.toString(), cause).getMessage());
        return NodeFailure.of(Files.isDirectory(file) ? file : file.resolveSibling("."), message, cause);
    }

    @Override
    public void close() {
        try (lock) {
            Files.deleteIfExists(path.resolve(READY));
            Files.deleteIfExists(path.resolve(PID));
        } catch (IOException e) {
            throw failure(path, e);
        }
    }
}
