package dev.ringway.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Takes a stream of keys, each with a weight such as its requests or its size. */
@FunctionalInterface
public interface KeyConsumer {
    /** Takes {@code length} bytes from {@code offset}. The caller may reuse the array afterwards. */
    void accept(byte[] key, int offset, int length, double weight);

    default void accept(String key, double weight) {
        byte[] bytes = key.getBytes(UTF_8);
        accept(bytes, 0, bytes.length, weight);
    }
}
