package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The 80-bit floating point in which Valkey on x86 adds. A {@code double} would make 0.1 + 0.2 print as
 * 0.30000000000000004, where users expect 0.3.
 *
 * @param value exactly, or null if it is infinite
 */
record LongDouble(@Nullable BigDecimal value) {
    static final LongDouble ZERO = new LongDouble(BigDecimal.ZERO);

    private static final LongDouble INFINITE = new LongDouble(null);
    private static final int MANTISSA_BITS = 64;
    private static final int LEAST_EXPONENT = -16_445;
    private static final int MOST_EXPONENT = 16_384;
    private static final int MOST_DECIMAL_EXPONENT = 5000;
    private static final int LONGEST_TEXT = 5 * 1024 - 1;
    private static final int DECIMALS = 17;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");
    private static final Pattern HEX =
            Pattern.compile("(?i)([+-]?)0x(?=\\.?\\p{XDigit})(\\p{XDigit}*+)\\.?(\\p{XDigit}*+)(?:p([+-]?\\d{1,5}))?");
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");

    /** Reads what C's {@code strtold} reads, but for NaN and numbers out of range. */
    static LongDouble parse(String text, String error) {
        if (INFINITY.matcher(text).matches()) {
            return INFINITE;
        }
        BigDecimal exact = text.length() > LONGEST_TEXT ? null : exactly(text);
        if (exact != null && exact.signum() == 0) {
            return ZERO;
        }
        if (exact != null && Math.abs(exact.precision() - exact.scale()) < MOST_DECIMAL_EXPONENT) {
            LongDouble rounded = round(exact);
            if (rounded.value != null && rounded.value.signum() != 0) {
                return rounded;
            }
        }
        throw new Refusal(error);
    }

    private static @Nullable BigDecimal exactly(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return new BigDecimal(text);
        }
        Matcher hex = HEX.matcher(text);
        if (!hex.matches()) {
            return null;
        }
        int exponent = (hex.group(4) == null ? 0 : Integer.parseInt(hex.group(4)))
                - 4 * hex.group(3).length();
        return scale(new BigDecimal(new BigInteger(hex.group(1) + hex.group(2) + hex.group(3), 16)), exponent);
    }

    private static LongDouble round(BigDecimal exact) {
        if (exact.signum() == 0) {
            return ZERO;
        }
        // Lifted until it has a whole part, whose length gives the binary exponent.
        int lift = 4 * Math.max(0, exact.scale() - exact.precision() + 1);
        int bits = scale(exact.abs(), lift).toBigInteger().bitLength() - lift;
        int exponent = Math.max(LEAST_EXPONENT, bits - MANTISSA_BITS);
        BigDecimal mantissa = scale(exact, -exponent).setScale(0, RoundingMode.HALF_EVEN);
        return mantissa.abs().toBigInteger().bitLength() + exponent > MOST_EXPONENT
                ? INFINITE
                : new LongDouble(scale(mantissa, exponent));
    }

    /** Multiplies by a power of two, exactly. */
    private static BigDecimal scale(BigDecimal number, int exponent) {
        return number.multiply(
                exponent >= 0
                        ? new BigDecimal(BigInteger.ONE.shiftLeft(exponent))
                        : new BigDecimal(BigInteger.valueOf(5).pow(-exponent), -exponent));
    }

    boolean isInfinite() {
        return value == null;
    }

    /** Returns the sum as Valkey prints it. */
    String plus(LongDouble other) {
        BigDecimal sum = value == null || other.value == null ? null : round(value.add(other.value)).value;
        if (sum == null) {
            throw new Refusal("ERR increment would produce NaN or Infinity");
        }
        return sum.setScale(DECIMALS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }
}
