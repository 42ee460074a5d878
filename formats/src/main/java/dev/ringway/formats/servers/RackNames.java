package dev.ringway.formats.servers;

import static dev.ringway.formats.InputException.quote;

import dev.ringway.placement.PlacementException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Catches one rack that was typed in two ways. Taken for two, it could be given all the copies of a key. */
public final class RackNames {
    private final Map<String, Spelling> spellings = new HashMap<>();

    private record Spelling(String rack, String place) {}

    /** Notes a rack without a check. {@code place} says where it stands, as in "on line 3". */
    public void know(String rack, String place) {
        spellings.putIfAbsent(plain(rack), new Spelling(rack, place));
    }

    /** Notes a rack, and throws a {@link PlacementException} if it differs from an earlier one only by a slip. */
    public void check(String rack, String place) {
        Spelling first = spellings.putIfAbsent(plain(rack), new Spelling(rack, place));
        if (first != null && !first.rack.equals(rack)) {
            throw new PlacementException("the rack " + quote(rack) + " looks like " + quote(first.rack) + " "
                    + first.place + "; spell one rack one way, and give two racks clearly different names");
        }
    }

    private static String plain(String rack) {
        return Normalizer.normalize(rack, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("(?<![\\p{P}\\s])[\\p{P}\\s]++$", "");
    }
}
