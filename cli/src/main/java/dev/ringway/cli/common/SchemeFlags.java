package dev.ringway.cli.common;

import dev.ringway.compat.Profiles;
import dev.ringway.formats.InputException;
import dev.ringway.placement.Scheme;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how keys are placed. */
public final class SchemeFlags {
    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            description = "ring (the default), rendezvous, jump, maglev, multi-probe, slots or modulo.")
    @Nullable
    String algorithm;

    @Option(
            names = "--like",
            paramLabel = "PROFILE",
            description = "Place keys as another system does: twemproxy, redis-cluster, cassandra, kafka, spymemcached,"
                    + " libmemcached, nginx, haproxy, guava-jump, ex-hash-ring, npm-hashring or treemap.")
    @Nullable
    String like;

    @Option(
            names = "--points",
            paramLabel = "N",
            description = "The ring's points for each unit of weight (default: 256).")
    @Nullable
    String points;

    @Option(names = "--hash", paramLabel = "NAME", description = "xxh3 (the default), murmur3 or fnv1a.")
    @Nullable
    String hash;

    @Option(names = "--hash-tags", description = "Hash only the part of a key in {braces}, where it has one.")
    boolean hashTags;

    @Option(
            names = {"-o", "--option"},
            paramLabel = "NAME=VALUE",
            description = "An option of the algorithm or profile, such as table_size=655373 or partitions=12.")
    Map<String, String> options = new LinkedHashMap<>();

    /** Returns the scheme's name from a pair of flags that start with {@code prefix}, if either was given. */
    public static Optional<String> name(String prefix, @Nullable String like, @Nullable String algorithm) {
        if (like != null && algorithm != null) {
            throw CommandFailure.badInput("give " + prefix + "like or " + prefix + "algorithm, not both");
        }
        if (like != null && !Profiles.NAMES.contains(like.toLowerCase(Locale.ROOT))) {
            throw CommandFailure.badInput("unknown profile " + InputException.quote(like) + "; choose one of "
                    + String.join(", ", Profiles.NAMES));
        }
        return Optional.ofNullable(like != null ? like : algorithm).map(name -> name.toLowerCase(Locale.ROOT));
    }

    /** Returns the scheme that the flags make of the one that a file gave, if it gave one. */
    public Scheme resolve(Optional<Scheme> fromFile) {
        String name =
                name("--", like, algorithm).or(() -> fromFile.map(Scheme::name)).orElse("ring");
        Map<String, String> all = new TreeMap<>();
        fromFile.filter(scheme -> scheme.name().equals(name)).ifPresent(scheme -> all.putAll(scheme.options()));
        all.putAll(options);
        if (points != null) {
            all.put("points", points);
        }
        if (hash != null) {
            all.put("hash", hash.toLowerCase(Locale.ROOT));
        }
        if (hashTags) {
            all.put("hash_tag", "{}");
        }
        return new Scheme(name, all);
    }
}
