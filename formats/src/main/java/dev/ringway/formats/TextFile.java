package dev.ringway.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file's text, with the name that errors give it.
 *
 * @param text without a byte order mark
 */
public record TextFile(String name, String text) {
    /** The largest file that is read whole. */
    public static final int MAX_BYTES = 256 << 20;

    public TextFile {
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Reads UTF-8 text, from a pipe too. Throws an {@link InputException} if it cannot. */
    public static TextFile read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return decode(path.toString(), in.readNBytes(MAX_BYTES + 1));
        } catch (IOException e) {
            throw InputException.of(path.toString(), e);
        }
    }

    /** Throws an {@link InputException} unless the bytes are UTF-8 text within the limit. */
    public static TextFile decode(String name, byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw new InputException(name, "it is larger than " + (MAX_BYTES >> 20) + " MiB, the limit");
        }
        try {
            return new TextFile(
                    name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (IOException e) {
            throw InputException.of(name, e);
        }
    }

    public List<String> lines() {
        return text.lines().toList();
    }

    /** Returns the error for a line, counted from 1. */
    public InputException error(long line, String cause) {
        return new InputException(name, line, cause);
    }

    /** Gives the name alone, as the text may hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
