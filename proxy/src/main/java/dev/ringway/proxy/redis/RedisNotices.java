package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.notice.Entry;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.NoticeStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Notices as a hash, from each id to its line. */
final class RedisNotices implements NoticeStore {
    private static final byte[] READ = request("HVALS", Entry.KEY);
    private static final byte[] EXPIRE = request("EXPIRE", Entry.KEY, Integer.toString(Entry.KEY_SECONDS));

    @Override
    public CompletableFuture<List<Entry>> read(Asker server) {
        return call(server, READ)
                .thenApply(lines -> lines.items().stream()
                        .flatMap(line -> Entry.parse(line.text()).stream())
                        .toList());
    }

    @Override
    public CompletableFuture<?> write(Asker server, Entry entry) {
        return CompletableFuture.allOf(
                call(server, request("HSET", Entry.KEY, entry.id(), entry.line())), server.ask(EXPIRE));
    }

    @Override
    public CompletableFuture<?> erase(Asker server, List<String> ids) {
        return call(
                server,
                request(Stream.concat(Stream.of("HDEL", Entry.KEY), ids.stream())
                        .toArray(String[]::new)));
    }

    private static CompletableFuture<Frame> call(Asker server, byte[] request) {
        return server.ask(request).thenApply(reply -> {
            Frame frame = new Frame(reply);
            if (frame.isError()) {
                throw new ProtocolException(Control.words(reply));
            }
            return frame;
        });
    }
}
