package dev.ringway.cluster;

import java.time.Instant;

/**
 * One line of a map's history. The steps of a handover have none of their own.
 *
 * @param epoch the epoch that it made
 * @param id by which its author recognises it when the reply to a commit was lost
 * @param kind {@code init}, {@code abort} or a {@link Change#kind}
 * @param what the change in words
 * @param moved the share of all copies that it moves
 */
public record Event(long epoch, String id, Instant at, String by, String kind, String what, double moved) {
    private static final int LONGEST_TEXT = 200;

    /** Cuts the texts short, so that a full history stays small. */
    public Event {
        by = brief(by);
        what = brief(what);
    }

    static String brief(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT - 1)) + "…";
    }
}
