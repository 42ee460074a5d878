package dev.ringway.simulation.run;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.operation.Scan;
import java.util.Map;
import java.util.TreeMap;

/** The first page of a slot's SCAN, or of its FLUSHALL. Each key counts as a command of its own. */
final class PageCommand extends Command implements Scan {
    private final int keys;
    private final boolean flush;
    private final Map<Integer, Long> seen = new TreeMap<>();

    PageCommand(int slot, int keys, boolean flush) {
        super(slot);
        this.keys = keys;
        this.flush = flush;
    }

    @Override
    public long from() {
        return 0;
    }

    @Override
    public int limit() {
        return keys;
    }

    @Override
    public boolean visit(byte[] key, byte[] value) {
        seen.put((int) key[0], decode(value));
        return flush;
    }

    @Override
    public void reached(long cursor) {
        Effect reads = new Effect();
        effects.add(reads);
        for (int key = 0; key < keys; key++) {
            if (flush && seen.containsKey(key)) {
                Effect deletion = new Effect();
                deletion.reads.put(key, seen.get(key));
                deletion.writes.put(key, Effect.NONE);
                effects.add(deletion);
            } else if (Key.of(slot, name(key)).hash() < cursor) {
                reads.reads.put(key, seen.getOrDefault(key, Effect.NONE));
            }
        }
    }

    @Override
    public String toString() {
        return (flush ? "FLUSH " : "SCAN ") + super.toString();
    }
}
