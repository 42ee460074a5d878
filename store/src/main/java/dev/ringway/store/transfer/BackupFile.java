package dev.ringway.store.transfer;

import static dev.ringway.store.transfer.BackupFormat.BUFFER_BYTES;
import static dev.ringway.store.transfer.BackupFormat.DIGEST_BYTES;
import static dev.ringway.store.transfer.BackupFormat.HEAD_BYTES;
import static dev.ringway.store.transfer.BackupFormat.MAGIC;
import static dev.ringway.store.transfer.BackupFormat.VERSION;

import dev.ringway.formats.InputException;
import dev.ringway.net.wire.Bytes;
import dev.ringway.store.client.RedisLink;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UTFDataFormatException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** A backup on disk, in the {@link BackupFormat}. Every failure is an {@link InputException}. */
public final class BackupFile implements AutoCloseable {
    private static final String GZIP_MAGIC = "\u001f\u008b";

    private final String name;
    // Held throughout, so that what is restored is what was checked, even if the next backup replaces the file.
    private final FileChannel channel;
    private final long size;

    public BackupFile(Path path) {
        name = path.toString();
        if (Files.isDirectory(path)) {
            throw new InputException(name, "it is a folder; name the file that 'ringway backup' wrote");
        }
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new InputException(name, "it is not a file; a backup is read twice, so save a pipe to a file first");
        }
        try {
            size = Files.size(path);
            channel = FileChannel.open(path);
        } catch (IOException e) {
            throw InputException.of(name, e);
        }
    }

    public long size() {
        return size;
    }

    /** Reads the whole file, and returns what it holds unless it is cut off or damaged. Progress is in its bytes. */
    public Contents check(LongConsumer progress) {
        try {
            requireHead(from(0).readNBytes(HEAD_BYTES));
            InputStream in = from(0);
            MessageDigest digest = BackupFormat.digest();
            long covered = size - DIGEST_BYTES;
            for (long done = 0; done < covered; done += BUFFER_BYTES) {
                digest.update(in.readNBytes((int) Math.min(BUFFER_BYTES, covered - done)));
                progress.accept(done / 2);
            }
            if (!MessageDigest.isEqual(digest.digest(), in.readNBytes(DIGEST_BYTES))) {
                throw damaged();
            }
        } catch (IOException e) {
            throw InputException.of(name, e);
        }
        return read(entry -> {}, done -> progress.accept((size + done) / 2));
    }

    private void requireHead(byte[] head) {
        String text = Bytes.text(head, 0, head.length);
        if (text.startsWith("REDIS") || text.startsWith("VALKEY")) {
            throw new InputException(name, "it is an RDB file; start a Redis on it, and use 'ringway import'");
        }
        if (text.startsWith(GZIP_MAGIC)) {
            throw new InputException(name, "it is a gzip file; unpack it first");
        }
        if (MAGIC.startsWith(text)) {
            throw damaged();
        }
        if (!text.startsWith(MAGIC)) {
            throw new InputException(name, "it is not a Ringway backup");
        }
        if (head[MAGIC.length()] != VERSION) {
            throw new InputException(
                    name,
                    "its format is " + Byte.toUnsignedInt(head[MAGIC.length()]) + " and this release reads " + VERSION
                            + ", so it is from a later release, or damaged");
        }
    }

    /** Passes on every entry. Call {@link #check} first. */
    Contents read(Consumer<Entry> sink, LongConsumer progress) {
        Inflater inflater = new Inflater();
        try {
            DataInputStream in = new DataInputStream(new BufferedInputStream(
                    new InflaterInputStream(from(HEAD_BYTES), inflater, BUFFER_BYTES), BUFFER_BYTES));
            String cluster = in.readUTF();
            Instant started = Instant.ofEpochMilli(in.readLong());
            long keys = 0;
            for (; in.readBoolean(); keys++) {
                sink.accept(new Entry(sized(in), sized(in), in.readLong()));
                progress.accept(inflater.getBytesRead());
            }
            long promised = in.readLong();
            Instant finished = Instant.ofEpochMilli(in.readLong());
            if (promised != keys || in.read() >= 0 || HEAD_BYTES + inflater.getBytesRead() + DIGEST_BYTES != size) {
                throw damaged();
            }
            return new Contents(cluster, started, finished, keys);
        } catch (EOFException | ZipException | UTFDataFormatException e) {
            throw damaged();
        } catch (IOException e) {
            throw InputException.of(name, e);
        } finally {
            inflater.end();
        }
    }

    private byte[] sized(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > RedisLink.MAX_REPLY_BYTES) {
            throw damaged();
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private InputStream from(long position) throws IOException {
        return Channels.newInputStream(channel.position(position));
    }

    private InputException damaged() {
        return new InputException(name, "the backup is cut off or damaged");
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw InputException.of(name, e);
        }
    }
}
