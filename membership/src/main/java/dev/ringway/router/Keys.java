package dev.ringway.router;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** The keys that a worker has gained or lost. Immutable. */
public final class Keys {
    private final Holding these;
    private final Holding except;
    private final Optional<List<Range>> ranges;

    /** Takes two holdings that share a hash, unless one holds nothing. */
    Keys(Holding these, Holding except) {
        this.these = these;
        this.except = except;
        ranges = these.hasRanges() && (!except.any() || except.hasRanges())
                ? Optional.of(findRanges())
                : Optional.empty();
    }

    public boolean contains(String key) {
        return containsAt(keyHash().hash(key));
    }

    public boolean contains(byte[] key) {
        return containsAt(keyHash().hash(key));
    }

    public boolean containsAt(long position) {
        return these.contains(position) && !except.contains(position);
    }

    /** Returns the hash whose positions the ranges are of. */
    public KeyHash keyHash() {
        return these.map().placement().keyHash();
    }

    /**
     * Returns the same keys as ranges in rising order, if the placement has ranges, as a ring and a table do. Without
     * them nobody can tell whether there are any such keys, so a listener is called at every step.
     */
    public Optional<List<Range>> ranges() {
        return ranges;
    }

    boolean isSurelyEmpty() {
        return !these.any() || ranges.filter(List::isEmpty).isPresent();
    }

    private List<Range> findRanges() {
        TreeSet<Long> cuts = new TreeSet<>(Long::compareUnsigned);
        cuts.add(-1L);
        these.forEachCut(cuts::add);
        if (except.any()) {
            except.forEachCut(cuts::add);
        }
        List<Range> found = new ArrayList<>();
        long first = 0;
        boolean adjoining = false;
        for (long last : cuts) {
            boolean contained = containsAt(last);
            if (contained) {
                found.add(new Range(adjoining ? found.remove(found.size() - 1).first() : first, last));
            }
            adjoining = contained;
            first = last + 1;
        }
        return List.copyOf(found);
    }

    @Override
    public String toString() {
        return ranges.map(all -> all.size() + " ranges").orElse("scattered keys");
    }
}
