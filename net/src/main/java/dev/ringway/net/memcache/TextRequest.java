package dev.ringway.net.memcache;

import dev.ringway.net.wire.Bytes;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A memcached request, as a view of the bytes that hold it. Word 0 is the verb. Its scanner reuses it. */
public final class TextRequest {
    byte[] bytes = {};
    int start;
    int lineEnd;
    int end;
    int count;
    int[] bounds = new int[16];
    Verb verb = Verb.UNKNOWN;
    boolean quiet;
    boolean verbatim;

    @Nullable
    String fault;

    TextRequest() {}

    public Verb verb() {
        return verb;
    }

    /** Returns the line to answer with if the request is malformed. Such a request must not reach a server. */
    public @Nullable String fault() {
        return fault;
    }

    /** Returns whether it had {@code noreply} or the meta flag {@code q}, which are not among its words. */
    public boolean isQuiet() {
        return quiet;
    }

    /** Returns whether its bytes are just what {@link #addTo} would write. */
    public boolean isVerbatim() {
        return verbatim;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public int count() {
        return count;
    }

    public int start(int word) {
        return bounds[2 * word];
    }

    public int end(int word) {
        return bounds[2 * word + 1];
    }

    public String text(int word) {
        return Bytes.text(bytes, start(word), end(word));
    }

    /** Returns the block of data of a storage command. */
    public String data() {
        return Bytes.text(bytes, lineEnd, Math.max(lineEnd, end - 2));
    }

    /** Returns the word that holds a meta flag, or 0. */
    public int flag(char letter) {
        for (int word = verb.words.length() + 1; verb.isMeta() && word < count; word++) {
            if (bytes[start(word)] == letter) {
                return word;
            }
        }
        return 0;
    }

    /** Returns a copy of the key that a word stands for, decoded if the meta flag {@code b} says so. */
    public byte[] key(int word) {
        byte[] key = Arrays.copyOfRange(bytes, start(word), end(word));
        return flag('b') == 0 ? key : Base64.getDecoder().decode(key);
    }

    /** Adds the request in a form that gets exactly one reply, with each expiry time passed through a function. */
    public void addTo(Bytes target, @Nullable LongUnaryOperator expiry) {
        addWordsTo(target, count, expiry);
        if (expiry != null && verb == Verb.MS && flag('T') == 0) {
            target.add(" T").addDecimal(expiry.applyAsLong(0));
        }
        target.endLine().add(bytes, lineEnd, end);
    }

    /** Adds the first words, with spaces between them. */
    public void addWordsTo(Bytes target, int words, @Nullable LongUnaryOperator expiry) {
        for (int word = 0; word < words; word++) {
            if (word > 0) {
                target.add(' ');
            }
            int number = expiry == null ? -1 : startOfExpiry(word);
            if (expiry == null || number < 0) {
                target.add(bytes, start(word), end(word));
            } else {
                long time = Long.parseLong(Bytes.text(bytes, number, end(word)));
                target.add(bytes, start(word), number).addDecimal(expiry.applyAsLong(time));
            }
        }
    }

    /** Returns the index of the expiry time in a word, or -1 if it holds none. */
    int startOfExpiry(int word) {
        if (word <= verb.words.length()) {
            return word > 0 && verb.words.charAt(word - 1) == 'e' ? start(word) : -1;
        }
        byte letter = bytes[start(word)];
        return verb.isMeta() && (letter == 'T' || letter == 'N') ? start(word) + 1 : -1;
    }
}
