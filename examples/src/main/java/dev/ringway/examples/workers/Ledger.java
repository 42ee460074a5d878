package dev.ringway.examples.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.LongUnaryOperator;

/** Stands in for a database that all workers share: a file for each key, with its count and highest fencing token. */
record Ledger(Path folder) {
    /**
     * Stores a new count and returns it. It refuses a token below one that it has seen, as a database would with {@code
     * UPDATE … WHERE token <= ?}. It also refuses a second process at once, so the demo would notice an overlap.
     */
    long update(String key, long token, LongUnaryOperator next) throws IOException {
        Path file = folder.resolve("key-" + HexFormat.of().formatHex(key.getBytes(UTF_8)));
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            if (channel.tryLock() == null) {
                throw new IOException("another worker is at work on " + key);
            }
            ByteBuffer entry = ByteBuffer.allocate(2 * Long.BYTES);
            channel.read(entry, 0);
            if (token < entry.getLong(0)) {
                throw new IOException("token " + token + " is fenced off from " + key);
            }
            long count = next.applyAsLong(entry.getLong(Long.BYTES));
            channel.write(entry.clear().putLong(token).putLong(count).flip(), 0);
            return count;
        }
    }
}
