package dev.ringway.store.transfer;

import dev.ringway.store.client.ServerException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Backup, restore and import. Each streams in constant memory, outlasts the failure of a store's node, and throws a
 * {@link ServerException} if a fault does not pass.
 */
public final class Transfers {
    private Transfers() {}

    /**
     * Writes a backup. It holds every key that exists throughout, with a value at least as new as any acknowledged
     * before the start. Different keys are read at different moments.
     */
    public static Contents backup(Store store, OutputStream out, LongConsumer progress) throws IOException {
        BackupWriter writer = new BackupWriter(out, store.cluster(), now());
        Consumer<Entry> sink = entry -> {
            try {
                writer.add(entry);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        BiConsumer<byte[], String> impossible = (key, reason) -> {
            throw new ServerException(ServerException.Kind.LASTING, "a key cannot be read: " + reason);
        };
        try {
            new KeyReader(store.endpoint, true, KeyReader.Expiry.EXACT, counting(sink, progress), impossible).readAll();
        } catch (UncheckedIOException e) {
            throw new IOException(
                    e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
        }
        return writer.finish(now());
    }

    /** Writes the keys of a backup that has been {@linkplain BackupFile#check checked}. */
    public static Tally restore(BackupFile backup, Store store, boolean replace, Onlooker onlooker) {
        Loader loader = new Loader(store, replace, onlooker);
        backup.read(loader::add, onlooker::reached);
        return loader.finish();
    }

    /** Copies the strings and hashes of a Redis, and names the other keys. */
    public static Tally importFrom(RedisSource source, Store store, boolean replace, Onlooker onlooker) {
        Loader loader = new Loader(store, replace, onlooker);
        SlotOrder ordered = new SlotOrder(loader::add);
        source.readAll(loader.clockAhead(), counting(ordered, onlooker::reached), loader::refuse);
        ordered.flush();
        return loader.finish();
    }

    private static Consumer<Entry> counting(Consumer<Entry> sink, LongConsumer progress) {
        AtomicLong bytes = new AtomicLong();
        return sink.andThen(entry -> progress.accept(bytes.addAndGet(entry.bytes())));
    }

    private static Instant now() {
        return Instant.ofEpochMilli(System.currentTimeMillis());
    }
}
