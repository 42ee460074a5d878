package dev.ringway.cli.handover;

import dev.ringway.cli.common.ByteSize;
import dev.ringway.cluster.Throttle;
import dev.ringway.formats.InputException;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a throttle as people write it. */
public final class Throttles implements ITypeConverter<Throttle> {
    /** Describes a rate, for the commands that take one. */
    public static final String RATE =
            "What each node of a store may send, such as 50MB/s; or auto, which makes way for clients, none or pause.";

    @Override
    public Throttle convert(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.matches("auto|none|pause")) {
            return Throttle.parse(word);
        }
        // Some tools take 0 for no limit, and others for a pause.
        if (!word.matches("[\\d.]*[1-9].*")) {
            throw new TypeConversionException(
                    InputException.quote(text) + " is not a rate such as 50MB/s, nor auto, none or pause");
        }
        return new Throttle(Math.max(1, new ByteSize().convert(text).longValue()));
    }
}
