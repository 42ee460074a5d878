package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.util.function.Supplier;

/** Whole numbers as Redis reads them: no plus sign, no spaces and no leading zeros. */
final class Numbers {
    private static final int MOST_DIGITS = 20;

    private Numbers() {}

    static long parse(String text, Supplier<Refusal> otherwise) {
        int first = text.startsWith("-") ? 1 : 0;
        boolean plain = text.length() > first
                && text.length() <= MOST_DIGITS
                && (text.equals("0") || (text.charAt(first) >= '1' && text.charAt(first) <= '9'));
        if (!plain) {
            throw otherwise.get();
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw otherwise.get();
        }
    }

    static long parse(Arguments arguments, int argument) {
        return parse(arguments.text(argument), Refusal::notAnInteger);
    }

    static long add(long value, long increment) {
        try {
            return Math.addExact(value, increment);
        } catch (ArithmeticException e) {
            throw new Refusal("ERR increment or decrement would overflow");
        }
    }
}
