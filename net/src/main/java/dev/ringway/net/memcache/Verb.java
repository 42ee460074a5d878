package dev.ringway.net.memcache;

import dev.ringway.net.wire.Bytes;
import java.util.Locale;

/** A memcached command, and the shape of its line. */
public enum Verb {
    GET("k+"),
    SET("kfeb"),
    DELETE("k"),
    GETS("k+"),
    MG("k*"),
    MS("kb*"),
    MD("k*"),
    MA("k*"),
    ME("k*"),
    ADD("kfeb"),
    REPLACE("kfeb"),
    APPEND("kfeb"),
    PREPEND("kfeb"),
    CAS("kfebn"),
    INCR("kn"),
    DECR("kn"),
    TOUCH("ke"),
    GAT("ek+"),
    GATS("ek+"),
    MN("?"),
    FLUSH_ALL("?"),
    VERSION("?"),
    VERBOSITY("?"),
    STATS("?"),
    QUIT("?"),
    UNKNOWN("?");

    private static final Verb[] ALL = values();

    // One letter a word: key, flags, expiry, bytes of data, number. The line ends in "+" if more keys may follow, "*"
    // if meta flags may, and "?" if anything may.
    final String words;
    final char rest;
    private final String label = name().toLowerCase(Locale.ROOT);

    Verb(String shape) {
        char last = shape.charAt(shape.length() - 1);
        rest = Character.isLetter(last) ? ' ' : last;
        words = rest == ' ' ? shape : shape.substring(0, shape.length() - 1);
    }

    static Verb named(byte[] bytes, int from, int to) {
        for (Verb verb : ALL) {
            if (verb.label.length() == to - from && Bytes.startsWith(bytes, from, to, verb.label)) {
                return verb;
            }
        }
        return UNKNOWN;
    }

    /** Returns whether it takes many keys, and answers with their values and {@code END}. */
    public boolean retrieves() {
        return rest == '+';
    }

    public boolean isMeta() {
        return rest == '*';
    }

    /** Returns the place of its first key among the words of the line, or 0 if it has none. */
    public int firstKey() {
        return words.indexOf('k') + 1;
    }
}
