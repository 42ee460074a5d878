package dev.ringway.replication.data;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.List;

/** The 128-bit XXH3 of a range's keys and versions. Values are left out, because a version names one value. */
public record Digest(long high, long low) {
    private static final Hasher128 HASHER = Hashing.xxh3_128();

    /** Digests rows that are in the storage's order. */
    public static Digest of(List<Row> rows) {
        HashStream128 stream = HASHER.hashStream();
        for (Row row : rows) {
            Version version = row.record().version();
            stream.putByteArray(row.key().bytes()).putLong(version.term()).putLong(version.counter());
        }
        HashValue128 hash = stream.get();
        return new Digest(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    public static Digest read(ByteReader in) {
        return new Digest(in.int64(), in.int64());
    }

    public void write(ByteWriter out) {
        out.int64(high).int64(low);
    }
}
