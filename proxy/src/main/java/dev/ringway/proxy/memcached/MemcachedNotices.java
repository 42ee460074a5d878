package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.notice.Entry;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.NoticeStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Notices as the lines of one item, which changes by compare-and-set. */
final class MemcachedNotices implements NoticeStore {
    private static final byte[] READ = Item.gets(Entry.KEY);
    private static final int MOST_TRIES = 20;

    @Override
    public CompletableFuture<List<Entry>> read(Asker server) {
        return item(server).thenApply(MemcachedNotices::entries);
    }

    @Override
    public CompletableFuture<?> write(Asker server, Entry entry) {
        return edit(server, entries -> entries.merge(entry.id(), entry, Entry::newer), MOST_TRIES);
    }

    @Override
    public CompletableFuture<?> erase(Asker server, List<String> ids) {
        return edit(server, entries -> ids.forEach(entries::remove), MOST_TRIES);
    }

    private static CompletableFuture<Item> item(Asker server) {
        return server.ask(READ).thenApply(reply -> {
            Item item = Item.of(reply);
            if (!item.exists() && !item.head().equals("END")) {
                throw new ProtocolException(Control.words(reply));
            }
            return item;
        });
    }

    private static List<Entry> entries(Item item) {
        return item.data().lines().flatMap(line -> Entry.parse(line).stream()).toList();
    }

    private static CompletableFuture<Boolean> edit(Asker server, Consumer<Map<String, Entry>> change, int tries) {
        return item(server)
                .thenCompose(item -> server.ask(replace(item, change)))
                .thenCompose(reply -> {
                    String words = Control.words(reply);
                    if (words.equals("STORED")) {
                        return CompletableFuture.completedFuture(true);
                    }
                    if (tries == 1 || words.contains("ERROR")) {
                        throw new ProtocolException(words);
                    }
                    return edit(server, change, tries - 1);
                });
    }

    private static byte[] replace(Item item, Consumer<Map<String, Entry>> change) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        entries(item).forEach(entry -> entries.put(entry.id(), entry));
        change.accept(entries);
        String data = entries.values().stream().map(Entry::line).collect(Collectors.joining("\n"));
        // A negative life deletes it, and only if nobody has written meanwhile.
        return item.replace(Entry.KEY, data.isEmpty() ? -1 : Entry.KEY_SECONDS, data);
    }
}
