package dev.ringway.datatypes.value;

import java.util.Arrays;

/** Some bytes of an array, as a key. It has an order, so that a map stays quick even if many have one hash code. */
@SuppressWarnings("ArrayRecordComponent") // It compares the bytes.
record Span(byte[] bytes, int from, int to) implements Comparable<Span> {
    private static final int GOLDEN_RATIO = 0x9e3779b1;

    static int hash(byte[] bytes, int from, int to) {
        int hash = to - from;
        for (int at = from; at < to; at++) {
            hash = (hash + bytes[at]) * GOLDEN_RATIO;
        }
        return hash;
    }

    @Override
    public int compareTo(Span other) {
        return Arrays.compare(bytes, from, to, other.bytes, other.from, other.to);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Span span && compareTo(span) == 0;
    }

    @Override
    public int hashCode() {
        return hash(bytes, from, to);
    }
}
