package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The known keys that an operation has read in earlier goes, without their large values. Other operations run in
 * between, so each write of the term brings it up to date.
 */
final class PartialLoad {
    final Tenure tenure;
    private final Map<Key, Cell> cells = new HashMap<>();

    PartialLoad(Tenure tenure) {
        this.tenure = tenure;
        tenure.keys().loads.add(this);
    }

    void keep(Cell cell) {
        cells.put(cell.key, cell.shed());
    }

    @Nullable
    Cell get(Key key) {
        return tenure.intents().holds(key) ? null : cells.get(key);
    }

    void written(Key key, KeyRecord record) {
        if (cells.containsKey(key)) {
            keep(new Cell(key, record));
        }
    }

    void close() {
        tenure.keys().loads.remove(this);
    }
}
