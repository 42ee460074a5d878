package dev.ringway.hash;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key a <em>position</em>: an unsigned 64-bit number, held in a {@code long}.
 *
 * <p>Every kind of key stands for bytes, so {@code 42L}, {@code "42"} and the line {@code 42} of a keys file are one
 * key. Hashes are immutable and thread-safe. Two are equal if they have the same class and name.
 */
public abstract class KeyHash {
    private final String name;

    /**
     * For hashes that must match another system bit for bit. The result is used as it is, so a 32-bit hash belongs in
     * the upper half. Otherwise use {@link #of}.
     */
    protected KeyHash(String name) {
        this.name = name;
    }

    /** XXH3, 64 bits, seed 0. The default. */
    public static KeyHash xxh3() {
        return StandardHashes.XXH3;
    }

    /** The first half of MurmurHash3 x64 128, seed 0. */
    public static KeyHash murmur3() {
        return StandardHashes.MURMUR3;
    }

    /** FNV-1a 64, then {@link SplitMix#mix}, without which similar labels cluster. The easiest to port. */
    public static KeyHash fnv1a() {
        return StandardHashes.FNV1A;
    }

    /**
     * Returns the standard hash of that name.
     *
     * @throws IllegalArgumentException unless it is {@code xxh3}, {@code murmur3} or {@code fnv1a}
     */
    public static KeyHash named(String name) {
        for (KeyHash hash : List.of(xxh3(), murmur3(), fnv1a())) {
            if (hash.name.equalsIgnoreCase(name)) {
                return hash;
            }
        }
        throw new IllegalArgumentException("unknown hash '" + name + "'; choose xxh3, murmur3 or fnv1a");
    }

    /**
     * Wraps your own hash. Its result passes through {@link SplitMix#mix}, so a 32-bit hash still covers the circle.
     *
     * @param function thread-safe, and the same for the same bytes in every process
     */
    public static KeyHash of(String name, ToLongFunction<byte[]> function) {
        return new CustomHash(name, function);
    }

    /** Returns the position of {@code length} bytes from {@code offset}, which it neither keeps nor changes. */
    public abstract long hash(byte[] key, int offset, int length);

    public final long hash(byte[] key) {
        return hash(key, 0, key.length);
    }

    /** Hashes the key's UTF-8 bytes. An ASCII key of up to 4 KiB allocates nothing. */
    public long hash(String key) {
        return KeyBytes.hash(this, key);
    }

    /** Hashes the bytes between the buffer's position and its limit, and moves neither. */
    public final long hash(ByteBuffer key) {
        return KeyBytes.hash(this, key);
    }

    /** Hashes the number's decimal text, so that it agrees with the same id in a file or on the wire. */
    public final long hash(long key) {
        return KeyBytes.hash(this, key);
    }

    /** As in Redis, hashes only what stands between the first pair of braces, if anything does. */
    public final KeyHash withHashTags() {
        return withHashTags((byte) '{', (byte) '}');
    }

    /** Hashes only what stands between the first opener and the next closer, if anything does. */
    public final KeyHash withHashTags(byte opener, byte closer) {
        return new TaggedHash(withoutHashTags(), opener, closer);
    }

    /** Returns the hash that takes every key whole. */
    public KeyHash withoutHashTags() {
        return this;
    }

    public final String name() {
        return name;
    }

    @Override
    @SuppressWarnings("EqualsGetClass") // Hashes of different classes differ, whatever their names.
    public boolean equals(@Nullable Object other) {
        return other != null && other.getClass() == getClass() && ((KeyHash) other).name.equals(name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
