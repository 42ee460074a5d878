package dev.ringway.replication.data;

/** Names one value of a key for good. Versions order by term, then counter. */
public record Version(long term, long counter) implements Comparable<Version> {
    /** The version of a key that has no record. */
    public static final Version ZERO = new Version(Term.NONE, 0);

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
