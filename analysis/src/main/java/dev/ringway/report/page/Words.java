package dev.ringway.report.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Numbers and lists as reports write them, the same in every locale. */
public final class Words {
    private static final int MOST_LISTED = 4;

    private Words() {}

    /** Writes a fraction as a percentage with at least two significant digits. */
    public static String percent(double fraction) {
        double percent = fraction * 100;
        double size = Math.abs(percent);
        if (size == 0) {
            return "0%";
        }
        if (size < 0.00001) {
            return "<0.00001%";
        }
        return (size >= 0.995 ? fixed(percent, 1) : new BigDecimal(percent, new MathContext(2)).toPlainString()) + "%";
    }

    /** Writes a ratio such as {@code 1.04×}. */
    public static String times(double ratio) {
        return fixed(ratio, 2) + "×";
    }

    /** Writes a size in decimal units, such as {@code 1.5 GB}. */
    public static String bytes(double bytes) {
        List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB");
        double size = bytes;
        int unit = 0;
        for (; size >= 999.5 && unit < units.size() - 1; unit++) {
            size /= 1000;
        }
        return fixed(size, unit == 0 || size >= 99.95 ? 0 : 1) + " " + units.get(unit);
    }

    /** Writes a time in its two largest units, such as {@code 3 min 20 s}. */
    public static String duration(double seconds) {
        long whole = Math.round(seconds);
        if (whole < 60) {
            return fixed(seconds, whole < 10 ? 1 : 0) + " s";
        }
        if (whole < 3600) {
            return whole / 60 + " min " + whole % 60 + " s";
        }
        return whole < 86_400
                ? whole / 3600 + " h " + whole % 3600 / 60 + " min"
                : count(whole / 86_400) + " d " + whole % 86_400 / 3600 + " h";
    }

    public static String fixed(double number, int decimals) {
        return new BigDecimal(number).setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    }

    /** Writes a count with commas between thousands. */
    public static String count(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Writes {@code 1 node} or {@code 2 nodes}. */
    public static String count(long count, String noun) {
        String plural = noun.endsWith("py") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
        return count(count) + " " + (count == 1 ? noun : plural);
    }

    /** Writes {@code a, b and c}, and counts the rest of a long list. */
    public static String list(List<?> items) {
        List<String> names =
                items.stream().limit(MOST_LISTED).map(String::valueOf).toList();
        if (items.size() > MOST_LISTED) {
            return String.join(", ", names.subList(0, MOST_LISTED - 1)) + " and "
                    + count(items.size() - MOST_LISTED + 1L) + " more";
        }
        int last = names.size() - 1;
        return last < 1
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }
}
