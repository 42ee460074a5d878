package dev.ringway.cli.cluster;

import dev.ringway.formats.InputException;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a length of time such as {@code 90s}, {@code 10m} or {@code 1h30m}. */
final class Durations implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        String plain = text.strip().toUpperCase(Locale.ROOT);
        if (plain.equals("0")) {
            return Duration.ZERO;
        }
        if (plain.isEmpty() || !plain.matches("(\\d{1,5}H)?(\\d{1,7}M)?(\\d{1,9}(\\.\\d{1,3})?S)?")) {
            throw new TypeConversionException(InputException.quote(text) + " is not a time such as 90s, 10m or 1h30m");
        }
        return Duration.parse("PT" + plain);
    }
}
