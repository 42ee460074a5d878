package dev.ringway.store.transfer;

import static dev.ringway.store.transfer.BackupFormat.BUFFER_BYTES;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.time.Instant;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Writes the {@link BackupFormat} to a stream, which it leaves open. Until {@link #finish}, no reader takes it. */
final class BackupWriter {
    private final OutputStream target;
    private final DigestOutputStream digested;
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private final DeflaterOutputStream deflated;
    private final DataOutputStream out;
    private final String cluster;
    private final Instant started;
    private long keys;

    BackupWriter(OutputStream target, String cluster, Instant started) throws IOException {
        this.target = target;
        this.cluster = cluster;
        this.started = started;
        digested = new DigestOutputStream(target, BackupFormat.digest());
        digested.write(BackupFormat.head());
        deflated = new DeflaterOutputStream(digested, deflater, BUFFER_BYTES);
        out = new DataOutputStream(new BufferedOutputStream(deflated, BUFFER_BYTES));
        out.writeUTF(cluster);
        out.writeLong(started.toEpochMilli());
    }

    void add(Entry entry) throws IOException {
        out.writeBoolean(true);
        out.writeInt(entry.key().length);
        out.write(entry.key());
        out.writeInt(entry.payload().length);
        out.write(entry.payload());
        out.writeLong(entry.deadline());
        keys++;
    }

    Contents finish(Instant finished) throws IOException {
        out.writeBoolean(false);
        out.writeLong(keys);
        out.writeLong(finished.toEpochMilli());
        out.flush();
        deflated.finish();
        deflater.end();
        target.write(digested.getMessageDigest().digest());
        return new Contents(cluster, started, finished, keys);
    }
}
