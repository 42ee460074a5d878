package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import dev.ringway.replication.operation.Transaction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The keys that a command named, with the time and the chance that it may use. */
public final class Keyspace {
    static final long NO_DEADLINE = Transaction.NO_DEADLINE;

    private final Transaction transaction;
    private final RandomGenerator random;

    public Keyspace(Transaction transaction, RandomGenerator random) {
        this.transaction = transaction;
        this.random = random;
    }

    long now() {
        return transaction.now();
    }

    RandomGenerator random() {
        return random;
    }

    byte @Nullable [] any(byte[] key) {
        return transaction.value(key);
    }

    boolean has(byte[] key) {
        return transaction.length(key) >= 0;
    }

    @Nullable
    Type type(byte[] key) {
        return has(key) ? Type.ofTag(transaction.firstByte(key)) : null;
    }

    /** Returns the length of the content, which is 0 for an absent key, and refuses a value of another type. */
    int length(byte[] key, Type type) {
        Type found = type(key);
        if (found != null && found != type) {
            throw new Refusal("WRONGTYPE Operation against a key holding the wrong kind of value");
        }
        return found == null ? 0 : transaction.length(key) - Type.CONTENT;
    }

    /** Returns the stored value or null, and refuses one of another type. */
    byte @Nullable [] get(byte[] key, Type type) {
        length(key, type);
        return any(key);
    }

    long deadline(byte[] key) {
        return has(key) ? transaction.deadline(key) : NO_DEADLINE;
    }

    /** Stores a value, or deletes the key if the deadline has come. */
    void put(byte[] key, byte[] stored, long deadline) {
        if (deadline != NO_DEADLINE && deadline <= now()) {
            delete(key);
        } else {
            transaction.put(key, stored, deadline);
        }
    }

    /** Stores a value, and keeps the key's deadline. */
    void update(byte[] key, byte[] stored) {
        transaction.put(key, stored, deadline(key));
    }

    void delete(byte[] key) {
        transaction.delete(key);
    }
}
