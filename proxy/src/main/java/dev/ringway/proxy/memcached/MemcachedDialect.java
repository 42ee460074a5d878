package dev.ringway.proxy.memcached;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringway.net.memcache.TextReplyScanner;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Dialect;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Identity;
import dev.ringway.proxy.server.NoticeStore;
import dev.ringway.proxy.server.Rollbacks;
import dev.ringway.proxy.server.Sweep;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the proxy itself talks to memcached. */
public final class MemcachedDialect implements Dialect {
    private static final byte[] VERSION = Bytes.of("version\r\n");
    // Through the hash table: a walk of the LRU lists passes over items that move meanwhile.
    private static final byte[] LIST_KEYS = Bytes.of("lru_crawler metadump hash\r\n");
    private static final int MOST_DOOMED_BYTES = 32 << 20;
    private static final int BYTES_PER_KEY = 24;
    private static final byte[] STATS = Bytes.of("stats\r\n");

    private final HintStore hints = new MemcachedHints();

    @Override
    public Framer newFramer() {
        TextReplyScanner scanner = new TextReplyScanner();
        return (bytes, from, to) -> {
            // It has run the data of that command as more commands, so its replies no longer match the requests.
            if (bytes[from] == 'E' && Bytes.startsWith(bytes, from, to, "ERROR\r\n")) {
                throw new ProtocolException("it does not know a command; the meta commands need memcached 1.6");
            }
            return scanner.scan(bytes, from, to);
        };
    }

    @Override
    public List<byte[]> greeting(PoolConfig.Connecting settings, boolean resp3) {
        return List.of(VERSION);
    }

    @Override
    public Identity identity(List<byte[]> replies) throws IOException {
        String words = Control.words(replies.get(0));
        if (!words.startsWith("VERSION")) {
            throw new Control.Refusal("it does not answer as memcached does: " + words);
        }
        // The meta commands took their present form in 1.6.10.
        return new Identity("", false, "", !words.matches("VERSION 1\\.([0-5]\\.|6\\.\\d\\b).*"));
    }

    @Override
    public boolean isCrowded(byte[] reply) {
        return Bytes.startsWith(reply, 0, reply.length, "ERROR Too many open connections");
    }

    @Override
    public @Nullable Rollbacks rollbacks() {
        return null;
    }

    @Override
    public HintStore hints() {
        return hints;
    }

    // It makes one list at a time, so a trial could hold up another proxy's sweep.
    @Override
    public List<byte[]> sweepTrial() {
        return List.of();
    }

    @Override
    public NoticeStore notices() {
        return new MemcachedNotices();
    }

    @Override
    public byte[] ping() {
        return VERSION;
    }

    @Override
    public byte[] delete(byte[] key) {
        return Item.delete(text(key));
    }

    @Override
    public byte @Nullable [] shortenLife(byte[] key, int seconds) {
        return null;
    }

    @Override
    public boolean isError(byte[] bytes, int from, int to) {
        return Bytes.startsWith(bytes, from, to, "SERVER_ERROR")
                || Bytes.startsWith(bytes, from, to, "CLIENT_ERROR")
                || Bytes.startsWith(bytes, from, to, "ERROR");
    }

    @Override
    public byte[] error(String message) {
        return Bytes.of("SERVER_ERROR " + message.replace('\r', ' ').replace('\n', ' ') + "\r\n");
    }

    // The list is read to its end before anything is deleted, as the server may hold a lock while it waits to write.
    @Override
    public void sweep(Control control, Sweep sweep) throws IOException {
        for (boolean whole = false; !whole; ) {
            String line = startListing(control, sweep);
            if (!line.startsWith("key=") && !line.startsWith("END")) {
                requireEmpty(control, line);
                return;
            }
            List<byte[]> doomed = new ArrayList<>();
            long room = MOST_DOOMED_BYTES;
            for (; line.startsWith("key="); line = text(control.read())) {
                String escaped = line.substring("key=".length(), line.indexOf(' '));
                byte[] key = Bytes.of(URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1));
                if (room > 0 && sweep.doomed().test(key)) {
                    room -= key.length + BYTES_PER_KEY;
                    doomed.add(key);
                }
            }
            if (!line.startsWith("END")) {
                throw new IOException("its list of keys broke off");
            }
            control.delete(doomed, sweep);
            whole = room > 0;
        }
    }

    // It makes one list at a time, and other proxies want one too.
    private static String startListing(Control control, Sweep sweep) throws IOException {
        for (int tries = 1; ; tries++) {
            String line = text(control.call(LIST_KEYS));
            if (!line.startsWith("BUSY") && !line.startsWith("ERROR locked")) {
                return line;
            }
            sweep.rest(Math.min(1000, 20L * tries));
        }
    }

    private static void requireEmpty(Control control, String refusal) throws IOException {
        boolean empty = false;
        for (String line = text(control.call(STATS)); line.startsWith("STAT "); line = text(control.read())) {
            empty |= line.strip().equals("STAT curr_items 0");
        }
        if (!empty) {
            throw new Control.Refusal("it refuses to list its keys (" + Control.words(Bytes.of(refusal))
                    + "), and some may be old. If none of its items is needed, restart it");
        }
    }

    private static String text(byte[] line) {
        return Bytes.text(line, 0, line.length);
    }
}
