package dev.ringway.compat;

import dev.ringway.compat.internal.Crc;
import dev.ringway.compat.internal.Fnv;
import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.JavaHashes;
import dev.ringway.compat.internal.Md5;
import dev.ringway.compat.internal.Murmur;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.internal.Points;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The home-made ring: {@code put} each label's hash in a {@code TreeMap}, and take the {@code ceilingEntry} of a key's,
 * or else the first. Whether the map's keys are signed makes no difference to a circle.
 */
final class TreeMapRing implements Profile {
    private static final Map<String, ForeignHash> HASHES = Map.of(
            "fnv1a", Fnv.FNV1A_32.ofBytes(),
            "murmur3", Murmur.VERSION_3_32,
            "murmur3_128", Murmur.VERSION_3_128,
            "md5", Md5.FIRST_HALF,
            "md5_le", Md5.FIRST_WORD,
            "crc32", Crc.STANDARD,
            "hashcode", JavaHashes.HASH_CODE);
    private static final Pattern PART = Pattern.compile("\\{\\w+}|[^{]+|\\{");

    @Override
    public Placement place(Draft draft) {
        ProfileOptions options = draft.options();
        ForeignHash hash = withoutSign(options.choice("hash", "fnv1a", HASHES), options);
        int points = options.number("points", 100, 1, Points.MAX);
        int first = options.number("first", 0, 0, 1);
        List<String> pattern = pattern(options, points > 1 || !draft.nodes().hasEqualWeights());
        if (!pattern.contains("{name}")) {
            draft.placeByAddress();
        }
        return draft.ring(
                hash,
                new LabelledPoints(draft, LabelledPoints.lastFirst(draft), (node, i) -> label(pattern, node, first + i))
                        .hashed(hash, node -> (int) (draft.nodes().node(node).weight() * points)));
    }

    // What is left after the sign is stretched over the whole circle again.
    private static ForeignHash withoutSign(ForeignHash hash, ProfileOptions options) {
        return switch (options.choice("sign", "keep", "abs", "mask")) {
            case "abs" -> hash.then("abs", hash.spread(), position -> Math.abs(position) << 1);
            case "mask" -> hash.then("mask", hash.spread(), position -> position << 1);
            default -> hash;
        };
    }

    private static List<String> pattern(ProfileOptions options, boolean needsNumber) {
        List<String> parts = PART.matcher(options.text("label", "{name}#{i}"))
                .results()
                .map(MatchResult::group)
                .toList();
        if (parts.stream().anyMatch(part -> part.matches("\\{(?!name}|address}|i})\\w+}"))
                || !(parts.contains("{name}") || parts.contains("{address}"))
                || (needsNumber && !parts.contains("{i}"))) {
            throw options.refusal("label", "a text with {name} or {address}, and with {i} for the point's number");
        }
        return parts;
    }

    private static String label(List<String> pattern, Node node, int number) {
        StringBuilder label = new StringBuilder();
        for (String part : pattern) {
            switch (part) {
                case "{name}" -> label.append(node.name());
                case "{address}" -> label.append(node.address());
                case "{i}" -> label.append(number);
                default -> label.append(part);
            }
        }
        return label.toString();
    }
}
