package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.util.BitSet;

/**
 * A Redis pattern: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]} and a backslash. One character is one byte.
 * Immutable.
 *
 * <p>It matches in one pass with no backtracking, by Baeza-Yates and Gonnet's shift-and: bit {@code n} of the state says
 * that the first {@code n} elements match the name so far. A star is no element. It lets the bit before it stay set.
 */
public final class Glob {
    public static final Glob ALL = new Glob("*");

    private static final int LONGEST = 1024;
    private static final int CHARACTERS = 256;

    private final String text;
    private final int words;
    // For each character, and then each word of the state: the elements that take it.
    private final long[] takers;
    private final long[] beforeStars;
    private final int elements;

    public Glob(String text) {
        if (text.length() > LONGEST) {
            throw new Refusal("ERR the pattern is longer than " + LONGEST + " bytes, the limit");
        }
        this.text = text;
        words = text.length() / Long.SIZE + 1;
        takers = new long[CHARACTERS * words];
        beforeStars = new long[words];
        BitSet taken = new BitSet(CHARACTERS);
        int count = 0;
        for (int at = 0; at < text.length(); ) {
            if (text.charAt(at) == '*') {
                beforeStars[count / Long.SIZE] |= 1L << count;
                at++;
                continue;
            }
            taken.clear();
            at = readElement(at, taken);
            count++;
            // Only the ends of each run of characters are marked, so that ? and [^a] cost no more than a letter.
            for (int edge = taken.nextSetBit(0); edge >= 0 && edge < CHARACTERS; ) {
                takers[edge * words + count / Long.SIZE] |= 1L << count;
                edge = taken.get(edge) ? taken.nextClearBit(edge) : taken.nextSetBit(edge);
            }
        }
        for (int at = words; at < takers.length; at++) {
            takers[at] ^= takers[at - words];
        }
        elements = count;
    }

    /** Notes the characters that the element at {@code at} takes, and returns the index after it. */
    private int readElement(int at, BitSet taken) {
        char element = text.charAt(at);
        if (element == '[') {
            return readSet(at + 1, taken);
        }
        if (element == '?') {
            taken.set(0, CHARACTERS);
            return at + 1;
        }
        int literal = element == '\\' && at + 1 < text.length() ? at + 1 : at;
        taken.set(text.charAt(literal));
        return literal + 1;
    }

    private int readSet(int start, BitSet taken) {
        boolean negated = text.startsWith("^", start);
        int at = negated ? start + 1 : start;
        for (; at < text.length() && text.charAt(at) != ']'; at++) {
            char one = text.charAt(at);
            if (one == '\\' && at + 1 < text.length()) {
                taken.set(text.charAt(++at));
            } else if (at + 2 < text.length() && text.charAt(at + 1) == '-') {
                at += 2;
                taken.set(Math.min(one, text.charAt(at)), Math.max(one, text.charAt(at)) + 1);
            } else {
                taken.set(one);
            }
        }
        if (negated) {
            taken.flip(0, CHARACTERS);
        }
        return at + 1;
    }

    public String text() {
        return text;
    }

    public boolean matches(String name) {
        if (name.isEmpty()) {
            return text.isEmpty() || text.equals("*"); // As in Redis, two stars do not match nothing.
        }
        if (name.length() < elements) {
            return false;
        }
        int lastWord = elements / Long.SIZE;
        long whole = 1L << elements;
        long[] state = new long[lastWord + 1];
        state[0] = 1;
        for (int at = 0; at < name.length(); at++) {
            if ((state[lastWord] & beforeStars[lastWord] & whole) != 0) {
                return true;
            }
            if (!advance(state, (name.charAt(at) % CHARACTERS) * words)) {
                return false;
            }
        }
        return (state[lastWord] & whole) != 0;
    }

    /** Takes one character, and returns whether a match is still possible. */
    private boolean advance(long[] state, int row) {
        long carry = 0;
        long alive = 0;
        for (int word = 0; word < state.length; word++) {
            long old = state[word];
            state[word] = (((old << 1) | carry) & takers[row + word]) | (old & beforeStars[word]);
            carry = old >>> (Long.SIZE - 1);
            alive |= state[word];
        }
        return alive != 0;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Glob glob && text.equals(glob.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
