package dev.ringway.replication.replica;

import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.Row;
import java.util.List;

/**
 * What a read of a whole slot found. It is kept until the slot changes, so idle slots are never read twice.
 *
 * @param live how many of the records hold values
 * @param firstDeadline the earliest deadline, or {@link Long#MAX_VALUE}
 */
public record Summary(Digest digest, int records, int live, long firstDeadline) {
    static final Summary EMPTY = of(List.of());

    static Summary of(List<Row> rows) {
        int live = 0;
        long firstDeadline = Long.MAX_VALUE;
        for (Row row : rows) {
            live += row.record().isLive() ? 1 : 0;
            long deadline = row.record().deadline();
            firstDeadline = deadline == 0 ? firstDeadline : Math.min(firstDeadline, deadline);
        }
        return new Summary(Digest.of(rows), rows.size(), live, firstDeadline);
    }

    public boolean hasExpired(long wallMillis) {
        return wallMillis > firstDeadline;
    }
}
