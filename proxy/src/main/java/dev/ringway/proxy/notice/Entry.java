package dev.ringway.proxy.notice;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A notice as a server stores it.
 *
 * @param beat rises with each renewal, so that of two copies the newer is known
 * @param subject what it is about, in printable ASCII
 */
public record Entry(String id, Kind kind, long beat, String subject) {
    /** The one key that holds all entries, and exists only while there are any. It ends in the format's version. */
    public static final String KEY = "ringway:notices:1";

    /** The key's life in seconds, should no proxy be left to erase it. memcached takes a larger number for a date. */
    public static final int KEY_SECONDS = 30 * 24 * 60 * 60;

    private static final Pattern LINE = Pattern.compile("(\\w+) (AWAY|OWED|CUT_OFF|SETTLED) (\\d{1,18}) ([!-~]+)");
    private static final long LAST_BEAT = 999_999_999_999L;

    /** What it says. The names are stored. */
    public enum Kind {
        /** The server holds old values, and the author cannot reach it. */
        AWAY,
        /** The server holds old values, which the author can delete. */
        OWED,
        /** The author serves from a map whose home it cannot reach. */
        CUT_OFF,
        /** What it said is over. One that merely vanishes may have been flushed or evicted. */
        SETTLED
    }

    /** Returns nothing for a line that is none. */
    public static Optional<Entry> parse(String line) {
        Matcher parts = LINE.matcher(line);
        return parts.matches()
                ? Optional.of(new Entry(
                        parts.group(1), Kind.valueOf(parts.group(2)), Long.parseLong(parts.group(3)), parts.group(4)))
                : Optional.empty();
    }

    /** Returns the subject that stands for any text. */
    public static String subjectOf(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public Entry settled() {
        return new Entry(id, Kind.SETTLED, LAST_BEAT, subject);
    }

    public Entry newer(Entry other) {
        return other.beat > beat ? other : this;
    }

    public String line() {
        return id + " " + kind + " " + beat + " " + subject;
    }
}
