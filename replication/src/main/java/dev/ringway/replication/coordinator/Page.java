package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.replica.Chunk;
import dev.ringway.replication.replica.Disk;
import dev.ringway.replication.replica.Summary;

/** Runs one page of a {@link Scan} on the coordinator's copy, once that is complete. It is confirmed like any read. */
final class Page {
    private Page() {}

    /** Returns whether no key can be missing from the coordinator's copy. */
    static boolean isReady(Tenure tenure) {
        return tenure.keys().proves(tenure.keys().sweptWith(), Version.ZERO);
    }

    static Progress tryRun(Tenure tenure, Job job) {
        if (!isReady(tenure)) {
            tenure.upkeep().hurry();
            return Progress.BLOCKED;
        }
        if (tenure.intents().holdsAny()) {
            tenure.intents().whenChosen(job.slot::wake);
            return Progress.BLOCKED;
        }
        Scan scan = (Scan) job.task;
        try {
            if (!count(tenure, scan) && !visit(tenure, job, scan)) {
                return Progress.BLOCKED;
            }
        } catch (Disk.NoMemoryToRead e) {
            job.fault(e);
        }
        if (job.outcome != null) {
            return Progress.STARTED;
        }
        tenure.began(job);
        tenure.keys().awaitAllPending(job);
        tenure.confirmations().await(job);
        job.meetCondition();
        return Progress.STARTED;
    }

    private static boolean count(Tenure tenure, Scan scan) {
        Summary summary = tenure.keys().summary();
        boolean counted = summary != null
                && scan.from() == 0
                && tenure.keys().isSwept()
                && !summary.hasExpired(tenure.context().clock().wall())
                && scan.takeCount(summary.live());
        if (counted) {
            scan.reached(Scan.END);
        }
        return counted;
    }

    private static boolean visit(Tenure tenure, Job job, Scan scan) {
        Keys keys = tenure.keys();
        int limit = Math.min(scan.limit(), tenure.context().settings().repair().chunkRecords());
        Chunk chunk = keys.read(new HashRange(scan.from(), Scan.END), limit);
        boolean known = true;
        for (Row row : chunk.rows()) {
            known &= keys.isKnown(row.key(), row.record().version()) || keys.known(row.key(), job.slot::wake) != null;
        }
        if (!known) {
            return false;
        }
        for (Row row : chunk.rows()) {
            KeyRecord record = keys.expire(row.key(), row.record());
            boolean deletes;
            try {
                deletes = record.isLive() && scan.visit(row.key().name(), record.value());
            } catch (RuntimeException | Error e) {
                job.fault(e);
                return true;
            }
            if (deletes) {
                job.stamped = true;
                keys.delete(row.key());
            }
        }
        scan.reached(chunk.range().to());
        return true;
    }
}
