package dev.ringway.store.rocksdb;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ringway.store.rocksdb.LogCheck.Verdict;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Before a database is opened, moves aside the end of its log if a power cut has torn it. */
final class LogRepair {
    private static final Logger LOG = LoggerFactory.getLogger(LogRepair.class);

    private LogRepair() {}

    /** Changes nothing, and throws a corruption, if the log has other damage. */
    static void run(Path database, Options options) throws IOException, RocksDBException {
        List<Path> logs = logsFrom(0, database);
        LogCheck check = new LogCheck(logs);
        if (check.verdict() != Verdict.SOUND && logs.size() > 1) {
            // A log whose records are all in tables may still lie about, and its state means nothing.
            logs = logsFrom(oldestNeededLog(database, options), database);
            check = new LogCheck(logs);
        }
        if (check.verdict() == Verdict.DAMAGED) {
            String what = "a record after byte " + check.offset() + " of "
                    + logs.get(check.log()).getFileName() + " is lost or altered, and no power cut explains it";
            throw new RocksDBException(what, new Status(Status.Code.Corruption, Status.SubCode.None, what));
        }
        if (check.verdict() == Verdict.TORN) {
            cut(database, logs.subList(check.log(), logs.size()), check.offset());
        }
    }

    private static List<Path> logsFrom(long oldest, Path database) throws IOException {
        try (Stream<Path> files = Files.list(database)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("\\d{1,18}\\.log"))
                    .filter(file -> number(file) >= oldest)
                    .sorted(Comparator.comparingLong(LogRepair::number))
                    .toList();
        }
    }

    private static long number(Path log) {
        return Long.parseLong(String.valueOf(log.getFileName()).replace(".log", ""));
    }

    private static long oldestNeededLog(Path database, Options options) throws IOException, RocksDBException {
        Path noLogs = Files.createDirectories(database.resolve("no-logs"));
        try (Options copy = new Options(options);
                RocksDB tables = RocksDB.openReadOnly(copy.setWalDir(noLogs.toString()), database.toString())) {
            return tables.getLongProperty("rocksdb.min-log-number-to-keep");
        } finally {
            Files.delete(noLogs);
        }
    }

    /** Works from the end, so that a crash on the way leaves a tear and never a gap. */
    private static void cut(Path database, List<Path> logs, long offset) throws IOException {
        Path first = logs.get(0);
        Path aside = Files.createDirectories(database.resolve("torn-" + number(first) + "-" + offset));
        for (int index = logs.size() - 1; index > 0; index--) {
            Files.move(logs.get(index), aside.resolve(logs.get(index).getFileName()), StandardCopyOption.ATOMIC_MOVE);
        }
        try (FileChannel log = FileChannel.open(first, READ, WRITE);
                FileChannel end = FileChannel.open(aside.resolve(first.getFileName() + ".end"), CREATE, WRITE)) {
            Channels.newInputStream(log.position(offset)).transferTo(Channels.newOutputStream(end));
            end.force(true);
            sync(aside);
            sync(database);
            log.truncate(offset).force(true);
        }
        LOG.warn(
                "The end of {} was torn, as by a power cut in a write that was not yet synced. It is cut off at byte {},"
                        + " and the rest is kept in {}",
                first,
                offset,
                aside);
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder, READ)) {
            channel.force(true);
        }
    }
}
