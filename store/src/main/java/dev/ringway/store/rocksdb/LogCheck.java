package dev.ringway.store.rocksdb;

import dev.ringway.store.rocksdb.LogBlock.Flaw;
import dev.ringway.store.rocksdb.SyncMarks.Mark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the write-ahead logs as one sequence, and judges their first flaw. It is a tear if a power cut explains it and
 * no later record shows that the place had been synced. RocksDB alone refuses most tears, and skips some damage.
 */
final class LogCheck {
    private static final long UNKNOWN = -1;

    enum Verdict {
        /** Whole, or with a last record that is cut short, which RocksDB drops by itself. */
        SOUND,
        TORN,
        DAMAGED
    }

    private @Nullable Flaw flaw;
    private int log;
    private long offset;
    private long lastBatch = UNKNOWN;
    private boolean logsFollow;
    private boolean startedAfterFlaw;
    private boolean recordsFollow;
    private boolean syncedPastFlaw;

    /** Takes the logs oldest first. */
    LogCheck(List<Path> logs) throws IOException {
        for (int index = 0; index < logs.size(); index++) {
            try (InputStream in = Files.newInputStream(logs.get(index))) {
                read(in, index);
            }
        }
    }

    private void read(InputStream in, int index) throws IOException {
        LogBlock block = new LogBlock();
        boolean withinRecord = false;
        boolean afterFlaw = flaw != null;
        for (long start = 0; block.readFrom(in); start += LogBlock.BYTES) {
            logsFollow |= afterFlaw;
            for (int at = 0; block.expectsFragment(at); ) {
                if (block.isIntact(at)) {
                    startedAfterFlaw |= flaw != null && block.startsRecord(at);
                    withinRecord = !block.endsRecord(at);
                    if (!withinRecord) {
                        noteRecord(block.markOf(at), index, start + block.endOf(at));
                    }
                    at = block.endOf(at);
                } else {
                    flaw = flaw == null ? block.flawOf(at) : flaw;
                    at++; // The next intact fragment may start anywhere.
                }
            }
        }
        flaw = flaw == null && withinRecord ? Flaw.CUT_SHORT : flaw;
    }

    private void noteRecord(@Nullable Mark mark, int index, long end) {
        if (flaw == null && index != log && mark != null && lastBatch != UNKNOWN && mark.batch() != lastBatch + 1) {
            flaw = Flaw.CUT_SHORT; // The log before this one has lost whole records at its end.
            logsFollow = true;
            startedAfterFlaw = true;
        }
        if (flaw == null) {
            log = index;
            offset = end;
            lastBatch = mark != null ? mark.batch() : lastBatch == UNKNOWN ? UNKNOWN : lastBatch + 1;
            return;
        }
        // Otherwise this may be the end of the very record that has the flaw.
        recordsFollow = startedAfterFlaw;
        if (mark != null) {
            // With no record before the flaw, only the newest one that is not whole is known to be lost.
            long lost = recordsFollow ? mark.batch() - 1 : mark.batch();
            lastBatch = lastBatch == UNKNOWN ? Math.max(0, lost - 1) : lastBatch;
            syncedPastFlaw |= mark.synced() > lastBatch;
        }
    }

    Verdict verdict() {
        if (flaw == null || (flaw == Flaw.CUT_SHORT && !recordsFollow && !logsFollow)) {
            return Verdict.SOUND;
        }
        // The first release wrote no marks, so any of its records may have been synced.
        boolean unmarked = recordsFollow && lastBatch == UNKNOWN;
        return flaw == Flaw.ALTERED || syncedPastFlaw || unmarked ? Verdict.DAMAGED : Verdict.TORN;
    }

    /** Returns the index of the log in which the sound records end. */
    int log() {
        return log;
    }

    /** Returns where in that log they end. */
    long offset() {
        return offset;
    }
}
