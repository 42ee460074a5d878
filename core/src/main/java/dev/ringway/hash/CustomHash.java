package dev.ringway.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A user's function. It gets a copy of the key, so nothing that it does can disturb a shared buffer. */
final class CustomHash extends KeyHash {
    private final ToLongFunction<byte[]> function;

    CustomHash(String name, ToLongFunction<byte[]> function) {
        // The prefix keeps a stored map from ever taking it for a standard hash.
        super("custom:" + name);
        this.function = function;
    }

    @Override
    public long hash(byte[] key, int offset, int length) {
        return SplitMix.mix(function.applyAsLong(Arrays.copyOfRange(key, offset, offset + length)));
    }

    @Override
    public long hash(String key) {
        return hash(key.getBytes(UTF_8));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CustomHash custom && custom.function.equals(function);
    }

    @Override
    public int hashCode() {
        return function.hashCode();
    }
}
