package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;

/** A Redis pattern: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]} and a backslash. One character is one byte. */
public record Glob(String text) {
    public static final Glob ALL = new Glob("*");

    // Matching takes at most the product of the two lengths.
    private static final int LONGEST = 1024;
    private static final int MISMATCH = -1;

    public Glob {
        if (text.length() > LONGEST) {
            throw new Refusal("ERR the pattern is longer than " + LONGEST + " bytes, the limit");
        }
    }

    public boolean matches(String name) {
        if (name.isEmpty()) {
            return text.isEmpty() || text.equals("*"); // As in Redis, two stars do not match nothing.
        }
        int at = 0;
        // Only the latest star need ever take more, so there is no deeper backtracking.
        int afterStar = MISMATCH;
        int starEnd = 0;
        for (int in = 0; in < name.length(); ) {
            if (at < text.length() && text.charAt(at) == '*') {
                afterStar = ++at;
                starEnd = in;
                continue;
            }
            at = at < text.length() ? step(at, name.charAt(in++)) : MISMATCH;
            if (at == MISMATCH) {
                if (afterStar == MISMATCH) {
                    return false;
                }
                at = afterStar;
                in = ++starEnd;
            }
        }
        while (at < text.length() && text.charAt(at) == '*') {
            at++;
        }
        return at == text.length();
    }

    /** Returns the index after the element at {@code at}, if it matches the character. */
    private int step(int at, char character) {
        char element = text.charAt(at);
        if (element == '[') {
            return stepOverSet(at + 1, character);
        }
        if (element == '\\' && at + 1 < text.length()) {
            return text.charAt(at + 1) == character ? at + 2 : MISMATCH;
        }
        return element == '?' || element == character ? at + 1 : MISMATCH;
    }

    private int stepOverSet(int start, char character) {
        boolean negated = text.startsWith("^", start);
        boolean found = false;
        int at = negated ? start + 1 : start;
        for (; at < text.length() && text.charAt(at) != ']'; at++) {
            if (text.charAt(at) == '\\' && at + 1 < text.length()) {
                found |= text.charAt(++at) == character;
            } else if (at + 2 < text.length() && text.charAt(at + 1) == '-') {
                char one = text.charAt(at);
                at += 2;
                char other = text.charAt(at);
                found |= character >= Math.min(one, other) && character <= Math.max(one, other);
            } else {
                found |= text.charAt(at) == character;
            }
        }
        return found == negated ? MISMATCH : Math.min(text.length(), at + 1);
    }
}
