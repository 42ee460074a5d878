package dev.ringway.formats.configs;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pool of twemproxy's nutcracker.yml. Every method throws an {@code InputException} with the line at fault. */
public final class NutcrackerPool implements Pool {
    private static final List<String> OPTIONS = List.of("hash", "hash_tag", "points", "table_size", "probes");
    private static final List<String> TWEMPROXY_OPTIONS =
            Stream.concat(Stream.of("distribution"), OPTIONS.stream()).toList();

    /** The settings that this class reads. The others are left to whoever runs the pool. */
    public static final List<String> PLACEMENT_SETTINGS =
            Stream.concat(Stream.of("servers"), TWEMPROXY_OPTIONS.stream()).toList();

    /** The rest of the settings of twemproxy and of Ringway's proxy. */
    public static final Set<String> OTHER_SETTINGS = Set.of(
            "listen",
            "timeout",
            "backlog",
            "client_connections",
            "redis",
            "redis_auth",
            "redis_db",
            "tcpkeepalive",
            "reuseport",
            "preconnect",
            "auto_eject_hosts",
            "server_connections",
            "server_retry_timeout",
            "server_failure_limit",
            "cache",
            "map",
            "miss_lease",
            "client_auth",
            "redis_user",
            "listen_tls",
            "server_tls",
            "stand_in_ttl",
            "change_step",
            "sweep_rate",
            "serve_unregistered",
            "max_request_mb",
            "max_unread_mb");

    private static final Pattern SERVER = Pattern.compile(
            "(?<address>/[^:]*|[^/\\s@][^\\s@]*:(?<port>[0-9]{1,5})):(?<weight>[0-9]{1,9})(?: (?<name>\\S+))?");
    private static final Map<String, String> DEFAULTS =
            Map.of("hash", "fnv1a_64", "distribution", "ketama", "hash_tag", "");

    private final TextFile file;
    private final String name;
    private final Tree settings;

    private NutcrackerPool(TextFile file, String name, Tree settings) {
        this.file = file;
        this.name = name;
        this.settings = settings;
    }

    /** Returns the file's pools in the order written. */
    public static List<NutcrackerPool> parse(TextFile file) {
        List<NutcrackerPool> pools = new ArrayList<>();
        Tree.parseYaml(file).fields().forEach((name, settings) -> pools.add(new NutcrackerPool(file, name, settings)));
        if (pools.isEmpty()) {
            throw file.error(1, "the file has no pools");
        }
        return pools;
    }

    @Override
    public String name() {
        return name;
    }

    /** Returns all of the pool's settings. */
    public Tree settings() {
        return settings;
    }

    /**
     * Returns the placement to run the pool with: twemproxy's, or Ringway's if {@code distribution} names one of its
     * algorithms. Ketama stands in for {@code random}, where any server will do. A node's address is {@code host:port}
     * or a socket's path, and is also its name where the file gives none.
     */
    public Placement placement() {
        NodeList nodes = new NodeList(file);
        Scheme scheme = readPlacement(nodes, distribution().equals("random") ? "ketama" : distribution());
        return NodeList.blaming(file.name(), nodes.lines(), () -> Schemes.place(scheme, nodes.topology()));
    }

    @Override
    public Scheme read(NodeList nodes) {
        if (settings.optional("map").isPresent()) {
            throw settings.field("map").error("this pool takes its placement from a map; give that with --map");
        }
        refuseUnknownSettings();
        return readPlacement(nodes, distribution());
    }

    /** Refuses a setting that neither twemproxy nor Ringway has: it may be a typo, or a fork's. */
    public void refuseUnknownSettings() {
        settings.fields().forEach((setting, value) -> {
            if (!PLACEMENT_SETTINGS.contains(setting) && !OTHER_SETTINGS.contains(setting)) {
                String name = setting.replaceFirst("(?s)[^\\w-].*", "");
                throw value.error("unknown setting '" + name + "'; it could change where keys go");
            }
        });
    }

    private Scheme readPlacement(NodeList nodes, String distribution) {
        Scheme scheme = readScheme(distribution);
        Tree servers = settings.field("servers");
        if (servers.items().isEmpty()) {
            throw servers.error("the pool lists no servers");
        }
        List<String> named = new ArrayList<>();
        for (Tree server : servers.items()) {
            Matcher parts = SERVER.matcher(server.text());
            if (!parts.matches()) {
                throw server.error("a server is host:port:weight or /path:weight, then optionally a space and a name");
            }
            nodes.add(server.line(), () -> node(parts));
            // Only there does a name that repeats the address differ from no name.
            String address = parts.group("address");
            if (address.equals(parts.group("name")) && (address.endsWith(":11211") || address.startsWith("/"))) {
                named.add(address);
            }
        }
        return scheme.name().equals("twemproxy") ? scheme.with("named", String.join(",", named)) : scheme;
    }

    private Scheme readScheme(String distribution) {
        boolean own = Schemes.algorithms().contains(distribution);
        Scheme scheme = own ? Scheme.of(distribution) : new Scheme("twemproxy", DEFAULTS);
        for (String option : own ? OPTIONS : TWEMPROXY_OPTIONS) {
            if (settings.optional(option).isPresent()) {
                Tree value = settings.field(option);
                scheme = scheme.with(option, option.equals("distribution") ? distribution : word(option));
                try {
                    Schemes.place(scheme, Topology.named("any"));
                } catch (PlacementException e) {
                    throw value.error(String.valueOf(e.getMessage()));
                }
            }
        }
        return scheme;
    }

    private String distribution() {
        return settings.optional("distribution").isPresent() ? word("distribution") : "ketama";
    }

    // A value that runs on has swallowed the next line, which could be the password's.
    private String word(String option) {
        Tree value = settings.field(option);
        if (value.text().length() > 2 && !value.text().matches("[\\w-]+")) {
            throw value.error(option + " must be one word, or for hash_tag two characters");
        }
        return value.text();
    }

    private static Node node(Matcher parts) {
        String port = parts.group("port");
        if (port != null && (Integer.parseInt(port) < 1 || Integer.parseInt(port) > 65_535)) {
            throw new PlacementException("a server's port must be from 1 to 65535");
        }
        int weight = Integer.parseInt(parts.group("weight"));
        if (weight == 0) {
            throw new PlacementException("twemproxy refuses a server of weight 0; remove the line");
        }
        String address = parts.group("address");
        return Node.of(parts.group("name") == null ? address : parts.group("name"))
                .withAddress(address)
                .withWeight(weight);
    }
}
