package dev.ringway.replication.data;

/** The keys of a slot whose hashes are at least {@code from} and below {@code to}: one node of its Merkle tree. */
public record HashRange(long from, long to) {
    public static final HashRange ALL = new HashRange(0, Key.HASHES);

    /** How many children a range has. */
    public static final int FANOUT = 16;

    public static HashRange read(ByteReader in) {
        HashRange range = new HashRange(in.count(Key.HASHES), in.count(Key.HASHES));
        in.require(range.from < range.to, "a range is empty");
        return range;
    }

    public void write(ByteWriter out) {
        out.count(from).count(to);
    }

    public boolean canSplit() {
        return to - from >= FANOUT;
    }

    public HashRange child(int index) {
        return new HashRange(from + (to - from) * index / FANOUT, from + (to - from) * (index + 1) / FANOUT);
    }
}
