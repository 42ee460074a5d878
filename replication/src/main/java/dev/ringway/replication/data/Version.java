package dev.ringway.replication.data;

/** Names one value of a key for good. Versions order by term, then counter. */
public record Version(long term, long counter) implements Comparable<Version> {
    /** The version of a key that has no record. */
    public static final Version ZERO = new Version(Term.NONE, 0);

    /** Above every version that is ever stamped. */
    public static final Version TOP = new Version(Long.MAX_VALUE, Long.MAX_VALUE);

    public static Version read(ByteReader in) {
        return new Version(in.int64(), in.count(Long.MAX_VALUE));
    }

    public void write(ByteWriter out) {
        out.int64(term).count(counter);
    }

    public boolean isAbove(Version other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Version other) {
        return term != other.term ? Long.compare(term, other.term) : Long.compare(counter, other.counter);
    }

    @Override
    public String toString() {
        return Term.describe(term) + "/" + counter;
    }
}
