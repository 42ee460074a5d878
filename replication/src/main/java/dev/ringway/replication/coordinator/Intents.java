package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Version;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a command on several keys atomic. Its records are first written together, as the slot's intent, which is the
 * single commit point. Its keys are held until that is chosen, and only then do the records go to their keys.
 *
 * <p>The commands of one turn share an intent, and so take effect together or not at all. One of them may therefore
 * build on what another wrote.
 */
public final class Intents {
    // Each intent repeats the unfinished rows, so new ones wait while there are many.
    private static final long MAX_UNFINISHED_BYTES = 1 << 20;

    private final Tenure tenure;
    private final Key register;
    private final Set<Key> held = new HashSet<>(2);

    // Rows whose own records are not chosen yet. Replacing the intent must not drop half a command.
    private final Map<Key, Row> unfinished = new LinkedHashMap<>(2);
    // The rows of the intent that has not been sent yet.
    private Map<Key, Row> gathered = Map.of();
    private long unfinishedBytes;
    private long gatheredBytes;
    private boolean lastHadRows;
    private int replaying;

    Intents(Tenure tenure) {
        this.tenure = tenure;
        register = Key.intentOf(tenure.slot().number());
    }

    /** Opens a term. The newest intent among the promises is finished now, and any other is dead for good. */
    void open(KeyRecord newest, Runnable opened) {
        List<Row> rows = Row.fromIntent(tenure.slot().number(), newest);
        if (rows.isEmpty()) {
            write().then(opened);
        } else {
            rows.forEach(this::add);
            write().then(() -> replay(rows, opened));
        }
    }

    private void replay(List<Row> rows, Runnable opened) {
        if (!tenure.isActive()) {
            return;
        }
        Keys keys = tenure.keys();
        replaying = rows.size();
        for (Row row : rows) {
            Runnable replayed = () -> {
                remove(row);
                if (--replaying == 0 && tenure.isActive()) {
                    write().then(opened);
                }
            };
            keys.settle(row.key(), keys.own(row.key()), row.record(), () -> keys.whenChosen(row.key(), replayed));
        }
    }

    /** Commits stamped rows, none of whose keys is pending, or held by an intent that has been sent. */
    void commit(List<Row> rows, Runnable committed) {
        rows.forEach(this::add);
        rows.forEach(row -> held.add(row.key()));
        Write intent = write();
        intent.then(committed);
        if (gathered.isEmpty()) {
            gathered = new LinkedHashMap<>();
            Collection<Row> all = gathered.values();
            intent.then(() -> release(all));
        }
        long bytes = 0;
        for (Row row : rows) {
            Row replaced = gathered.put(row.key(), row);
            bytes += row.size() - (replaced == null ? 0 : replaced.size());
        }
        // They count as unchosen until the intent that carries them does.
        gatheredBytes += bytes;
        tenure.context().agenda().addUnchosen(bytes);
        rows.forEach(row -> tenure.keys().stopSettling(row.key()));
    }

    /** Returns the key's record in the intent that has not been sent yet, if it is there and has not expired. */
    @Nullable
    KeyRecord gathered(Key key) {
        Row row = gathered.get(key);
        return row == null || row.record().isExpired(tenure.context().clock().wall()) ? null : row.record();
    }

    private void release(Collection<Row> rows) {
        if (!tenure.isActive()) {
            return; // The next term's opening finishes them.
        }
        for (Row row : rows) {
            held.remove(row.key());
            tenure.keys().write(row.key(), row.record()).then(() -> remove(row));
        }
    }

    /** Empties an intent whose rows are all finished, so that deleted values do not linger in it. */
    public void tidy() {
        if (lastHadRows && unfinished.isEmpty()) {
            write();
        }
    }

    private void add(Row row) {
        Row replaced = unfinished.put(row.key(), row);
        unfinishedBytes += row.size() - (replaced == null ? 0 : replaced.size());
    }

    private void remove(Row row) {
        if (!hasRoom()) {
            tenure.slot().wake();
        }
        unfinished.remove(row.key());
        unfinishedBytes -= row.size();
    }

    /** Stamps the next intent. Its rows are filled in when it is sent, once for all the commands of a turn. */
    private Write write() {
        return tenure.keys().delete(register);
    }

    KeyRecord encode(Version version) {
        tenure.context().agenda().addUnchosen(-gatheredBytes);
        gatheredBytes = 0;
        gathered = Map.of();
        lastHadRows = !unfinished.isEmpty();
        return Row.toIntent(version, unfinished.values());
    }

    /** Returns whether another command fits. If not, the slot is woken when one may. */
    boolean hasRoom() {
        return unfinishedBytes < MAX_UNFINISHED_BYTES;
    }

    boolean holds(Key key) {
        return held.contains(key);
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    /** Runs the action when the keys that are held now have been released. */
    void whenChosen(Runnable action) {
        tenure.keys().whenChosen(register, action);
    }
}
