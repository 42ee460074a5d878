package dev.ringway.simulation.run;

import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Transaction;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command on named keys, shaped like one of Redis's. */
final class KeyCommand extends Command implements Operation {
    enum Kind {
        GET(Access.READ, false),
        SET(Access.OVERWRITE, false),
        SET_EXPIRING(Access.OVERWRITE, false),
        SET_IF_ABSENT(Access.UPDATE, false),
        INCREMENT(Access.UPDATE, false),
        DELETE(Access.UPDATE, false),
        GET_MANY(Access.READ, true),
        SET_MANY(Access.OVERWRITE, true),
        /** Reads its keys and writes the last. */
        COPY(Access.UPDATE, true),
        /** Reads its keys, deletes the first and writes the last. */
        RENAME(Access.UPDATE, true),
        WATCH(Access.READ, false),
        /** Writes its last key, unless the first has changed since a WATCH. */
        EXEC(Access.UPDATE, true);

        final Access access;
        final boolean manyKeys;

        Kind(Access access, boolean manyKeys) {
            this.access = access;
            this.manyKeys = manyKeys;
        }
    }

    // A value is its command's number times this, plus how many increments led to it.
    private static final long DEPTHS = 100;

    final Kind kind;
    final List<Integer> keys;
    private final long number;
    private Version mark = Version.ZERO;

    @Nullable
    KeyCommand watch;

    KeyCommand(int slot, Kind kind, List<Integer> keys, long number) {
        super(slot);
        this.kind = kind;
        this.keys = keys;
        this.number = number;
    }

    @Override
    public List<byte[]> keys() {
        return keys.stream().map(Command::name).toList();
    }

    @Override
    public Access access() {
        return kind.access;
    }

    @Override
    public void run(Transaction transaction) {
        Effect effect = new Effect();
        effects.clear();
        effects.add(effect);
        if (kind.access != Access.OVERWRITE) {
            keys.forEach(key -> effect.reads.put(key, read(transaction, key)));
        }
        plan(transaction, effect);
        effect.writes.forEach((key, value) -> {
            if (value == Effect.NONE) {
                transaction.delete(name(key));
            } else {
                long deadline = value < 0 ? transaction.now() + 1 + number % 7 * 15 : Transaction.NO_DEADLINE;
                transaction.put(
                        name(key),
                        ByteBuffer.allocate(Long.BYTES).putLong(value).array(),
                        deadline);
            }
        });
    }

    private static long read(Transaction transaction, int key) {
        long deadline = transaction.deadline(name(key));
        long value = decode(transaction.value(name(key)));
        if ((value < 0) != (deadline != Transaction.NO_DEADLINE) || (value < 0 && deadline < transaction.now())) {
            throw new IllegalStateException("value " + value + " was shown with the deadline " + deadline);
        }
        return value;
    }

    private void plan(Transaction transaction, Effect effect) {
        int first = keys.get(0);
        int last = keys.get(keys.size() - 1);
        long old = effect.reads.getOrDefault(first, Effect.NONE);
        long fresh = number * DEPTHS;
        Map<Integer, Long> writes = effect.writes;
        switch (kind) {
            case GET, GET_MANY -> {}
            case WATCH -> mark = transaction.mark();
            case SET, SET_MANY -> keys.forEach(key -> writes.put(key, fresh));
            case SET_EXPIRING -> writes.put(first, -fresh);
            case INCREMENT, COPY -> writes.put(last, fresh + (Math.abs(old) + 1) % DEPTHS);
            case SET_IF_ABSENT -> writes.putAll(old == Effect.NONE ? Map.of(first, fresh) : Map.of());
            case DELETE -> writes.putAll(old == Effect.NONE ? Map.of() : Map.of(first, Effect.NONE));
            case RENAME -> {
                if (old != Effect.NONE) {
                    writes.put(first, Effect.NONE);
                    writes.put(last, fresh);
                }
            }
            case EXEC -> {
                KeyCommand watched = Objects.requireNonNull(watch);
                if (!transaction.changedSince(name(first), watched.mark)) {
                    effect.reads.putAll(watched.effects.get(0).reads);
                    writes.put(last, fresh);
                }
            }
        }
    }

    @Override
    public String toString() {
        return kind + " " + super.toString();
    }
}
