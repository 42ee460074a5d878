package dev.ringway.simulation.run;

import dev.ringway.simulation.history.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one command read and wrote, which is its step in the history of a slot. The state is each key's value: 0 for
 * none, and negative for one with a deadline. Such a value may vanish whenever it is looked at, and never returns.
 */
final class Effect implements History.Step<List<Long>> {
    static final long NONE = 0;

    final Map<Integer, Long> reads = new TreeMap<>();
    final Map<Integer, Long> writes = new TreeMap<>();

    @Override
    public @Nullable List<Long> apply(List<Long> state) {
        List<Long> next = new ArrayList<>(state);
        for (Map.Entry<Integer, Long> read : reads.entrySet()) {
            long actual = state.get(read.getKey());
            if (actual != read.getValue() && !(actual < 0 && read.getValue() == NONE)) {
                return null;
            }
            next.set(read.getKey(), read.getValue());
        }
        writes.forEach(next::set);
        return next;
    }

    /**
     * Returns whether a reader may have seen what it wrote. If not, an order that fits with it also fits without, so an
     * unknown command can be left out. That spares the checker every subset of such commands.
     */
    boolean mayExplainAnyOf(Collection<Long> valuesRead) {
        return writes.values().stream()
                .anyMatch(value -> valuesRead.contains(value) || (value < 0 && valuesRead.contains(NONE)));
    }

    @Override
    public boolean mayEnable(History.Step<List<Long>> other) {
        return !reads.isEmpty() || writes.size() > 1 || mayExplainAnyOf(((Effect) other).reads.values());
    }

    @Override
    public long parts() {
        long parts = 0;
        for (int key : reads.keySet()) {
            parts |= 1L << key;
        }
        for (int key : writes.keySet()) {
            parts |= 1L << key;
        }
        return parts;
    }

    @Override
    public String toString() {
        return "read " + reads + " wrote " + writes;
    }
}
