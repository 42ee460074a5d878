package dev.ringway.store.transfer;

/**
 * What became of the keys that a restore or an import read.
 *
 * @param present those that the store had already, with the same value and expiry
 * @param differing those that the store had with another value or expiry, which it kept
 * @param unfit those that the store cannot hold
 */
public record Tally(long written, long present, long expired, long differing, long unfit) {
    public long leftOut() {
        return differing + unfit;
    }
}
