package dev.ringway.membership.home;

import dev.ringway.formats.InputException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The place of a home on servers, such as {@code zk://a:2181,b:2181/ringway}.
 *
 * @param servers not yet resolved
 * @param path starts with a slash, and does not end with one
 */
public record HomeAddress(String scheme, List<InetSocketAddress> servers, String path) {
    private static final Pattern SERVER = Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:.]+])(?::([0-9]{1,5}))?");
    private static final Pattern PATH = Pattern.compile("(?:/(?!\\.\\.?(?:/|$))[\\w.-]++)++");
    private static final int HIGHEST_PORT = 65_535;

    /** Throws an {@link InputException} that says what is wrong. */
    public static HomeAddress parse(String where) {
        String[] halves = where.split("://", 2);
        String scheme = halves[0].toLowerCase(Locale.ROOT);
        if (where.contains("@") || where.contains("?")) {
            // Not quoted, as it may hold a password.
            throw new InputException(
                    "the map's place",
                    "it takes no user, password or options, as it is shown in logs; give them apart");
        }
        if (halves.length < 2 || !List.of("zk", "etcd").contains(scheme)) {
            throw new InputException(where, "a map is at a path, zk://host:2181/ringway or etcd://host:2379/ringway");
        }
        String[] parts = halves[1].split("/", 2);
        String path = parts.length < 2 ? "" : "/" + parts[1].replaceFirst("/$", "");
        if (!PATH.matcher(path).matches()) {
            throw new InputException(
                    where, "a path such as /ringway must follow the servers, in letters, digits, '.', '_' and '-'");
        }
        List<InetSocketAddress> servers = new ArrayList<>();
        for (String server : parts[0].split(",", -1)) {
            servers.add(server(where, server, scheme.equals("zk") ? 2181 : 2379));
        }
        return new HomeAddress(scheme, List.copyOf(servers), path);
    }

    private static InetSocketAddress server(String where, String text, int usualPort) {
        Matcher server = SERVER.matcher(text);
        int port = !server.matches() ? 0 : server.group(2) == null ? usualPort : Integer.parseInt(server.group(2));
        if (port < 1 || port > HIGHEST_PORT) {
            throw new InputException(where, InputException.quote(text) + " is not a host or host:port");
        }
        return InetSocketAddress.createUnresolved(server.group(1), port);
    }

    /** Returns the servers as {@code host:port}, joined by commas. */
    public String serverList() {
        return servers.stream()
                .map(server -> server.getHostString() + ":" + server.getPort())
                .collect(Collectors.joining(","));
    }

    String artifact() {
        return "dev.ringway:ringway-membership-" + (scheme.equals("zk") ? "zookeeper" : scheme);
    }

    @Override
    public String toString() {
        return scheme + "://" + serverList() + path;
    }
}
