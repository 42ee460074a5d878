package dev.ringway.cli.store;

import dev.ringway.cli.common.ByteSize;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.Tree;
import dev.ringway.net.frontend.Limits;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Tls;
import dev.ringway.store.NodeSettings;
import dev.ringway.store.NodeSettings.Encryption;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import picocli.CommandLine.TypeConversionException;

/** A node's settings in YAML. Paths in it are relative to the file. */
final class NodeFile {
    private static final long USUAL_MEMORY = 192 << 20;
    private static final long LEAST_MEMORY = 8 << 20;
    private static final int SHORTEST_SECRET = 16;

    private final Path folder;
    private final Tree root;

    NodeFile(Path file) {
        folder = file.toAbsolutePath().resolveSibling(".").normalize();
        root = Tree.parseYaml(TextFile.read(file));
        root.allowOnly(
                "name",
                "map",
                "data",
                "listen",
                "cluster_port",
                "monitor",
                "password",
                "password_file",
                "secret",
                "secret_file",
                "tls",
                "memory",
                "disk_reserve",
                "max_clients");
    }

    /** Returns where the map is. */
    String map() {
        Tree where = root.field("map");
        return where.text().contains("://") ? where.text() : path(where).toString();
    }

    NodeSettings settings() {
        return new NodeSettings(
                root.field("name").text(),
                path(root.field("data")),
                address("listen"),
                root.optional("cluster_port").map(port -> (int) port.wholeNumber(1, 65_535)),
                address("monitor"),
                secrets("password", 1),
                secrets("secret", SHORTEST_SECRET),
                root.optional("tls").map(this::encryption),
                size("memory", LEAST_MEMORY).orElse(USUAL_MEMORY),
                size("disk_reserve", 1 << 20),
                root.optional("max_clients")
                        .map(most -> (int) most.wholeNumber(1, 1_000_000))
                        .orElse(Limits.DEFAULT.connections()));
    }

    /** Returns whether this node has every protection of another, and takes no password or secret that it does not. */
    boolean isAsStrictAs(NodeFile other) {
        NodeSettings own = settings();
        NodeSettings theirs = other.settings();
        return own.protections().containsAll(theirs.protections())
                && (theirs.passwords().isEmpty() || theirs.passwords().containsAll(own.passwords()))
                && own.secrets().isEmpty() == theirs.secrets().isEmpty()
                && theirs.secrets().containsAll(own.secrets());
    }

    /**
     * Returns all settings but the name, the map and the data folder, as YAML for another node on this machine. Its
     * paths lead to the same files, and its ports lie as far from these as its own port does.
     */
    String forSibling(Path itsFolder, int portOffset) {
        Path from = itsFolder.toAbsolutePath().normalize();
        StringBuilder yaml = new StringBuilder();
        root.fields().forEach((name, value) -> {
            switch (name) {
                case "name", "map", "data" -> {}
                case "tls" -> {
                    yaml.append("tls:\n");
                    value.fields()
                            .forEach((part, text) -> yaml.append("  ")
                                    .append(line(
                                            part, part.equals("client_certs") ? text.text() : pathFrom(from, text))));
                }
                case "password_file", "secret_file" -> yaml.append(line(name, pathFrom(from, value)));
                case "cluster_port" ->
                    yaml.append(line(name, Long.toString(value.wholeNumber(1, 65_535) + portOffset)));
                case "listen", "monitor" -> {
                    Address own = address(name, value);
                    yaml.append(line(name, new Address(own.host(), own.port() + portOffset).toString()));
                }
                default -> yaml.append(line(name, value.text()));
            }
        });
        return yaml.toString();
    }

    private String pathFrom(Path otherFolder, Tree value) {
        return value.text().startsWith("/")
                ? value.text()
                : otherFolder.relativize(path(value)).toString();
    }

    private static String line(String name, String value) {
        String quoted = value.codePoints()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\U%08x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
        return name + ": " + (value.matches("\\.\\./[\\w./-]+") ? value : quoted) + "\n";
    }

    private Path path(Tree value) {
        if (value.text().startsWith("~")) {
            throw value.error("only a shell knows what ~ stands for; write the whole path");
        }
        try {
            return folder.resolve(value.text()).normalize();
        } catch (InvalidPathException e) {
            throw value.error(e.getReason());
        }
    }

    private Optional<Address> address(String name) {
        return root.optional(name).map(value -> address(name, value));
    }

    private static Address address(String name, Tree value) {
        try {
            Address address = Address.parse(value.text());
            if (!address.isUnix()) {
                return address;
            }
        } catch (IllegalArgumentException e) {
            // Reported below.
        }
        throw value.error("'" + name + "' must be host:port, such as 0.0.0.0:7001");
    }

    /** Reads a setting that may stand in the file, or one a line in a file of its own. No error quotes it. */
    private List<String> secrets(String name, int shortest) {
        Optional<Tree> inline = root.optional(name);
        Optional<Tree> file = root.optional(name + "_file");
        if (inline.isPresent() && file.isPresent()) {
            throw file.get().error("give either '" + name + "' or '" + name + "_file'");
        }
        if (inline.isEmpty() && file.isEmpty()) {
            return List.of();
        }
        Tree setting = inline.or(() -> file).orElseThrow();
        List<String> secrets = inline.isPresent()
                ? List.of(setting.text())
                : TextFile.read(path(setting)).lines().stream()
                        .filter(line -> !line.isBlank())
                        .toList();
        if (secrets.isEmpty() || secrets.stream().anyMatch(secret -> secret.length() < shortest)) {
            throw setting.error(
                    "the " + name + (shortest == 1 ? " is empty" : " needs " + shortest + " characters or more"));
        }
        return secrets;
    }

    private Encryption encryption(Tree tls) {
        tls.allowOnly("cert", "key", "ca", "client_certs");
        Path certificate = path(tls.field("cert"));
        Path key = path(tls.field("key"));
        Path authority = tls.optional("ca").map(this::path).orElse(certificate);
        Optional<Tree> clientCerts = tls.optional("client_certs");
        if (clientCerts.isPresent() && !clientCerts.get().text().matches("true|false")) {
            throw clientCerts.get().error("'client_certs' must be true or false");
        }
        boolean mutual = clientCerts.filter(flag -> flag.text().equals("true")).isPresent();
        try {
            return new Encryption(
                    new Tls(certificate, key, mutual ? authority : null).forServer(),
                    new Tls(certificate, key, authority).forClient(),
                    mutual);
        } catch (IllegalArgumentException e) {
            throw tls.error(String.valueOf(e.getMessage()));
        }
    }

    private OptionalLong size(String name, long least) {
        Optional<Tree> value = root.optional(name);
        if (value.isEmpty()) {
            return OptionalLong.empty();
        }
        try {
            long bytes = new ByteSize().convert(value.get().text()).longValue();
            if (bytes < least) {
                throw value.get().error("'" + name + "' must be " + (least >> 20) + "MiB or more");
            }
            return OptionalLong.of(bytes);
        } catch (TypeConversionException e) {
            throw value.get().error(String.valueOf(e.getMessage()));
        }
    }
}
