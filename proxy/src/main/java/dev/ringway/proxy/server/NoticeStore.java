package dev.ringway.proxy.server;

import dev.ringway.proxy.notice.Entry;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How the entries of the {@link Board} lie in their key, in one protocol. A result fails if the server refuses. */
public interface NoticeStore {
    /** Sends one request to one server, and gives its reply. */
    interface Asker {
        CompletableFuture<byte[]> ask(byte[] request);
    }

    CompletableFuture<List<Entry>> read(Asker server);

    /** Adds an entry, or replaces the one with its id. */
    CompletableFuture<?> write(Asker server, Entry entry);

    /** Removes entries, and with the last of them the key. */
    CompletableFuture<?> erase(Asker server, List<String> ids);
}
