package dev.ringway.replication.data;

import java.util.Collection;
import java.util.List;

/** A key with its record. An intent is a register whose value is a list of rows, or a tombstone if it has none. */
public record Row(Key key, KeyRecord record) {
    public static KeyRecord toIntent(Version version, Collection<Row> rows) {
        if (rows.isEmpty()) {
            return KeyRecord.tombstone(version);
        }
        int length = ByteWriter.sizeOfCount(rows.size());
        for (Row row : rows) {
            int name = row.key.bytes().length - Long.BYTES;
            int record = row.record.bytes().length;
            length += ByteWriter.sizeOfCount(name) + name + ByteWriter.sizeOfCount(record) + record;
        }
        return KeyRecord.of(version, length, out -> {
            out.count(rows.size());
            for (Row row : rows) {
                row.key.write(out);
                row.record.write(out);
            }
        });
    }

    public static List<Row> fromIntent(int slot, KeyRecord intent) {
        return intent.isLive()
                ? new ByteReader(intent.value()).list(in -> new Row(Key.read(slot, in), KeyRecord.read(in)))
                : List.of();
    }

    /** Returns the bytes that it takes in storage. */
    public int size() {
        return key.bytes().length + record.bytes().length;
    }
}
