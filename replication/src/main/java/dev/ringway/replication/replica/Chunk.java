package dev.ringway.replication.replica;

import dev.ringway.replication.data.Digest;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Row;
import java.util.ArrayList;
import java.util.List;

/**
 * Every row of a range, in the storage's order.
 *
 * @param bytes the size of the rows together
 */
public record Chunk(HashRange range, List<Row> rows, long bytes) {
    /** Returns the digests of the range's children. */
    public List<Digest> children() {
        List<Digest> digests = new ArrayList<>();
        int end = 0;
        for (int child = 0; child < HashRange.FANOUT; child++) {
            int start = end;
            long to = range.child(child).to();
            while (end < rows.size() && rows.get(end).key().hash() < to) {
                end++;
            }
            digests.add(Digest.of(rows.subList(start, end)));
        }
        return digests;
    }
}
