package dev.ringway.cli.common;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size or a rate as bytes: {@code 500GB}, {@code 1.5 TiB}, {@code 100MB/s}, {@code 10Gbit/s}. */
public final class ByteSize implements ITypeConverter<Double> {
    private static final String PREFIXES = "kmgtp";
    private static final Pattern SIZE = Pattern.compile(
            "(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([kmgtp])(i?))?(b|bit|bps)?(/s)?", Pattern.CASE_INSENSITIVE);

    @Override
    public Double convert(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
            throw new TypeConversionException("'" + text + "' is not a size above 0, such as 500GB or 100MiB/s");
        }
        String unit = size.group(4) == null ? "" : size.group(4);
        if (unit.equals("b")
                && size.group(2) != null
                && Character.isUpperCase(size.group(2).charAt(0))) {
            throw new TypeConversionException("'" + text + "' could be bits or bytes; write B or bit");
        }
        double bytes = Double.parseDouble(size.group(1)) / (unit.length() > 1 ? 8 : 1);
        if (size.group(2) == null) {
            return bytes;
        }
        int power = PREFIXES.indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        return bytes * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power);
    }
}
