package dev.ringway.cli.planning;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ringway.cli.common.Console;
import dev.ringway.hash.KeyHash;
import java.io.ByteArrayOutputStream;

/** Lines of key, tab and the key's position as a signed number. */
final class TokenLocations implements Locations {
    private final KeyHash hash;
    private final Console.Output out;
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

    TokenLocations(KeyHash hash, Console.Output out) {
        this.hash = hash;
        this.out = out;
    }

    @Override
    public void accept(byte[] key, int offset, int length, double weight) {
        lines.write(key, offset, length);
        lines.writeBytes(("\t" + hash.hash(key, offset, length) + "\n").getBytes(US_ASCII));
    }

    @Override
    public void flush() {
        out.write(lines.toByteArray(), 0, lines.size());
        lines.reset();
    }

    @Override
    public void finish() {
        flush();
    }
}
