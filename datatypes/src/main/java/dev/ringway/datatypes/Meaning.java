package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;

/** What one command does. */
@FunctionalInterface
public interface Meaning {
    /**
     * Reads and writes the command's keys, and gives one reply. The number of arguments fits the command's arity.
     *
     * @throws Refusal in place of the reply, of which a part may have been given; nothing was written
     */
    void apply(Arguments arguments, Keyspace keys, Answer answer);
}
