package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import java.util.ArrayList;
import java.util.List;

/** {@code LCS}: the longest common subsequence of two strings. */
final class CommonSubsequence {
    // The table takes two bytes a cell, and the node does nothing else while it is filled.
    private static final int MOST_CELLS = 1 << 24;

    private final StringBuilder backwards = new StringBuilder();
    private final List<Match> matches = new ArrayList<>();

    private record Match(int inFirst, int inSecond, int length) {}

    private CommonSubsequence(String first, String second) {
        int width = second.length() + 1;
        if ((first.length() + 1L) * width > MOST_CELLS) {
            throw new Refusal("ERR the strings are too long for LCS; their lengths may multiply to " + MOST_CELLS);
        }
        char[] longest = new char[(first.length() + 1) * width];
        for (int i = 1; i <= first.length(); i++) {
            for (int j = 1, cell = i * width + 1; j < width; j++, cell++) {
                longest[cell] = (char)
                        (first.charAt(i - 1) == second.charAt(j - 1)
                                ? longest[cell - width - 1] + 1
                                : Math.max(longest[cell - width], longest[cell - 1]));
            }
        }
        for (int i = first.length(), j = second.length(); i > 0 && j > 0; ) {
            int length = 0;
            for (; i > 0 && j > 0 && first.charAt(i - 1) == second.charAt(j - 1); i--, j--, length++) {
                backwards.append(first.charAt(i - 1));
            }
            if (length > 0) {
                matches.add(new Match(i, j, length));
            } else if (longest[(i - 1) * width + j] > longest[i * width + j - 1]) {
                i--;
            } else {
                j--;
            }
        }
    }

    static void apply(Arguments arguments, Keyspace keys, Answer answer) {
        String first = operand(arguments.bytes(1), keys);
        String second = operand(arguments.bytes(2), keys);
        boolean indexes = false;
        boolean lengthOnly = false;
        boolean withLengths = false;
        long shortest = 0;
        for (int at = 3; at < arguments.count(); at++) {
            if (arguments.is(at, "idx")) {
                indexes = true;
            } else if (arguments.is(at, "len")) {
                lengthOnly = true;
            } else if (arguments.is(at, "withmatchlen")) {
                withLengths = true;
            } else if (arguments.is(at, "minmatchlen") && at + 1 < arguments.count()) {
                shortest = Numbers.parse(arguments, ++at);
            } else {
                throw Refusal.syntax();
            }
        }
        if (indexes && lengthOnly) {
            throw new Refusal("ERR If you want both the length and indexes, please just use IDX.");
        }
        CommonSubsequence common = new CommonSubsequence(first, second);
        if (indexes) {
            common.showMatches(shortest, withLengths, answer);
        } else if (lengthOnly) {
            answer.integer(common.backwards.length());
        } else {
            answer.bulk(common.backwards.reverse().toString());
        }
    }

    private static String operand(byte[] key, Keyspace keys) {
        byte[] stored = keys.any(key);
        if (stored != null && Type.of(stored) != Type.STRING) {
            throw new Refusal("ERR The specified keys must contain string values");
        }
        return stored == null ? "" : Strings.text(stored);
    }

    private void showMatches(long shortest, boolean withLengths, Answer answer) {
        List<Match> shown =
                matches.stream().filter(match -> match.length >= shortest).toList();
        answer.map(2);
        answer.bulk("matches");
        answer.array(shown.size());
        for (Match match : shown) {
            answer.array(withLengths ? 3 : 2);
            for (int start : new int[] {match.inFirst, match.inSecond}) {
                answer.array(2);
                answer.integer(start);
                answer.integer(start + match.length - 1L);
            }
            if (withLengths) {
                answer.integer(match.length);
            }
        }
        answer.bulk("len");
        answer.integer(backwards.length());
    }
}
