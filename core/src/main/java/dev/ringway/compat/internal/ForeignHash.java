package dev.ringway.compat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Another system's hash as a position. One of 32 bits fills the upper half. A name stands for one function. */
public final class ForeignHash extends KeyHash {
    private final Spread spread;
    private final Function function;
    private final @Nullable ToLongFunction<String> ofText;

    /** How keys lie on the circle, which decides whether a range's length is its share of them. */
    public enum Spread {
        EVEN,
        /** Keys that are short or alike get positions that are close. */
        BUNCHED,
        /** All keys lie in the first 32,768 of 2^32 positions. */
        NARROW
    }

    /** A hash of 64 bits. */
    public interface Function {
        long hash(byte[] key, int offset, int length);
    }

    private ForeignHash(String name, Spread spread, Function function, @Nullable ToLongFunction<String> ofText) {
        super(name);
        this.spread = spread;
        this.function = function;
        this.ofText = ofText;
    }

    public static ForeignHash of(String name, Function function) {
        return of(name, Spread.EVEN, function);
    }

    public static ForeignHash of(String name, Spread spread, Function function) {
        return new ForeignHash(name, spread, function, null);
    }

    /** Wraps a 32-bit hash of a Java string's UTF-16 code units. */
    public static ForeignHash ofText(String name, Spread spread, ToIntFunction<String> function) {
        return new ForeignHash(
                name,
                spread,
                (key, offset, length) -> position(function.applyAsInt(new String(key, offset, length, UTF_8))),
                key -> position(function.applyAsInt(key)));
    }

    /** Returns the same hash with a quicker way to the position of a string. */
    ForeignHash withShortcut(ToLongFunction<String> shortcut) {
        return new ForeignHash(name(), spread, function, shortcut);
    }

    /** Returns the position of a 32-bit hash. */
    public static long position(int hash) {
        return (long) hash << Integer.SIZE;
    }

    /** Returns the 32-bit hash at a position. */
    public static int upperHalf(long position) {
        return (int) (position >>> Integer.SIZE);
    }

    public Spread spread() {
        return spread;
    }

    /** Returns this hash followed by another step. */
    public ForeignHash then(String step, Spread spreadAfter, LongUnaryOperator next) {
        return of(
                name() + "+" + step, spreadAfter, (key, offset, length) -> next.applyAsLong(hash(key, offset, length)));
    }

    @Override
    public long hash(byte[] key, int offset, int length) {
        return function.hash(key, offset, length);
    }

    @Override
    public long hash(String key) {
        return ofText == null ? hashBytesOf(key) : ofText.applyAsLong(key);
    }

    /** Takes the long way, for a string that a shortcut does not suit. */
    long hashBytesOf(String key) {
        return super.hash(key);
    }
}
