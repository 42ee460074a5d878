package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Viewer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a command's reply. After the head of an array or a map come its items. A bulk string may be refused for making
 * the reply too large, so a command gives those before it writes.
 */
public interface Answer extends Viewer {
    void status(String text);

    void integer(long number);

    /** Takes one character a byte, or null for a missing value. */
    void bulk(@Nullable String text);

    void array(int items);

    void map(int pairs);

    /** Starts a list of pairs, which is flat for older clients and nested for newer ones. */
    void pairs(int pairs);

    /** Starts one of the {@link #pairs}. */
    void pair();

    default void nil() {
        bulk(null);
    }

    default void ok() {
        status("OK");
    }

    default void flag(boolean yes) {
        integer(yes ? 1 : 0);
    }
}
