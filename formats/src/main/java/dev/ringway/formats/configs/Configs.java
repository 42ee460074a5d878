package dev.ringway.formats.configs;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells other systems' files apart by their content, and picks a pool. */
public final class Configs {
    private static final int MOST_NAMED = 20;
    private static final Pattern CLUSTER_NODES = atLineStart("\"?[0-9a-f]{40} \\S*:[0-9]\\S* \\S+ \\S+ ");
    private static final Pattern NODETOOL_RING = atLineStart("Address +Rack +Status +State ");
    private static final Pattern NODETOOL_STATUS = atLineStart("Status=Up/Down");
    private static final Pattern NUTCRACKER = atLineStart("(?:[\\w-]++: ++\\{.*)?[\"']?(?:servers|listen)[\"']? *+:");
    private static final Pattern YAML_SECTION = Pattern.compile("(?m): *+(?:#.*+|&\\S++)?\\R[\\r\\n]*+ |: ++\\{");
    private static final Pattern NGINX =
            atLineStart("(?:(?:upstream\\s++[^\\s{]++|http|stream|events|server)(?:\\s|#.*+)*+\\{)");
    private static final Pattern HAPROXY_SECTION = atLineStart("(?:backend|listen|frontend)[ \\t]++[\\w\"']");
    private static final Pattern HAPROXY_SETTING = atLineStart("(?:server|server-template|balance|bind)[ \\t]++\\S");

    private Configs() {}

    /**
     * Returns the pool of that name, or else the only one that places keys by a hash. Returns nothing if the file is
     * no other system's, and throws an {@link InputException} that lists the pools if the choice is not clear.
     */
    public static Optional<Pool> pool(TextFile file, Optional<String> name) {
        return pools(file).map(pools -> choose(file, pools, name));
    }

    private static Optional<List<? extends Pool>> pools(TextFile file) {
        if (has(file, CLUSTER_NODES)) {
            return Optional.of(List.of(new ClusterNodes(file)));
        }
        if (has(file, NODETOOL_RING)) {
            return Optional.of(NodetoolRing.parse(file));
        }
        if (has(file, NODETOOL_STATUS)) {
            throw file.error(1, "the output of nodetool status lists no tokens; give that of nodetool ring");
        }
        if (has(file, NGINX)) {
            return Optional.of(NginxUpstream.parse(file));
        }
        if (has(file, NUTCRACKER) && has(file, YAML_SECTION)) {
            return Optional.of(NutcrackerPool.parse(file));
        }
        if (has(file, HAPROXY_SECTION) && has(file, HAPROXY_SETTING)) {
            return Optional.of(HaproxyBackend.parse(file));
        }
        return Optional.empty();
    }

    private static Pool choose(TextFile file, List<? extends Pool> pools, Optional<String> name) {
        List<? extends Pool> fitting = pools.stream()
                .filter(pool -> name.map(pool.name()::equals).orElse(pool.isHashed() || pools.size() == 1))
                .toList();
        if (fitting.size() == 1) {
            return fitting.get(0);
        }
        if (name.isPresent()) {
            throw new InputException(
                    file.name(),
                    (fitting.isEmpty() ? "there is no pool" : "there are several pools") + " named "
                            + InputException.quote(name.get()) + "; it has " + names(pools));
        }
        throw new InputException(
                file.name(),
                fitting.isEmpty()
                        ? "none of its pools places keys by a hash; it has " + names(pools)
                        : "it has several pools; choose one with --pool: " + names(fitting));
    }

    private static String names(List<? extends Pool> pools) {
        return pools.stream().limit(MOST_NAMED).map(Pool::name).collect(Collectors.joining(", "))
                + (pools.size() > MOST_NAMED ? ", …" : "");
    }

    private static boolean has(TextFile file, Pattern pattern) {
        return pattern.matcher(file.text()).find();
    }

    private static Pattern atLineStart(String pattern) {
        return Pattern.compile("(?m)^[ \\t]*+" + pattern);
    }
}
