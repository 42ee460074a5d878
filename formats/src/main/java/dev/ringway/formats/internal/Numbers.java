package dev.ringway.formats.internal;

import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Numbers as files give them. Java's own parsers also take {@code NaN}, {@code 8f} and {@code 0x1p3}. */
public final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("\\+?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,3})?");

    private Numbers() {}

    /** Reads a finite number of 0 or more. */
    public static OptionalDouble decimal(String text) {
        double number = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        return Double.isFinite(number) ? OptionalDouble.of(number) : OptionalDouble.empty();
    }

    /** Reads a position on the circle, signed as Cassandra writes it or unsigned. */
    public static OptionalLong token(String text) {
        try {
            return OptionalLong.of(text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
