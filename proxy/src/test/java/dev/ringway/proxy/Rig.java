package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.home.Home;
import dev.ringway.net.transport.Address;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.config.ProxyConfig;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import dev.ringway.testing.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Real servers and proxies for one test. It closes them afterwards, and fails the test if a buffer has leaked. */
final class Rig implements AfterEachCallback {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Path folder;

    static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "key:" + i * 7919).toList();
    }

    /** Returns the setting that lists servers, each named after its port. */
    static String list(List<Server> servers) {
        StringBuilder text = new StringBuilder("servers:\n");
        servers.forEach(server -> text.append(" - " + server.address() + ":1 " + name(server) + "\n"));
        return text.toString();
    }

    static String name(Server server) {
        return "s" + server.port();
    }

    static Node node(Server server) {
        return Node.of(name(server)).withAddress(server.address());
    }

    /** Stores a map beside which no process can register, even one of the superuser. */
    Path readOnlyCopy(String name, ClusterMap map) throws IOException {
        Files.writeString(folder().resolve("." + name + ".d"), "in the way of the folder");
        return push(folder().resolve(name), map);
    }

    Path push(Path file, ClusterMap map) throws IOException {
        return Files.move(
                Files.write(folder().resolve("pushed"), MapFile.toBytes(map)), file, StandardCopyOption.ATOMIC_MOVE);
    }

    Path folder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/rigs")), "")
                        .toAbsolutePath();
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    List<Server> servers(int count, Supplier<Server> kind) {
        return IntStream.range(0, count).mapToObj(i -> own(kind.get())).toList();
    }

    RespClient client(Server server) {
        return own(new RespClient(server.port()));
    }

    /** Starts a proxy of two threads, with one pool called {@code p}. */
    Running proxy(String settings) {
        return proxy(settings, Home::open);
    }

    Running proxy(String settings, Function<String, Home> homes) {
        return own(new Running(settings, homes));
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        assertThat(Leaks.take()).isEmpty();
    }

    final class Running implements AutoCloseable {
        final int port = Ports.free();
        final int statistics = Ports.free();
        final int http = Ports.free();
        final Path file = folder().resolve(port + ".yml");
        final Proxy proxy;

        private Running(String settings, Function<String, Home> homes) {
            write(settings);
            try {
                proxy = Proxy.start(
                        new ProxyConfig.Source(file),
                        new Proxy.Options(2, Address.loopback(statistics), Address.loopback(http), homes, () -> false));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** A line of three dashes ends the pool's settings, and the rest is taken as it is. */
        void write(String settings) {
            String[] parts = (settings + "\n---\n").split("---\n", -1);
            String timeout = settings.contains("timeout:") ? "" : "timeout: 60000\n";
            String text = "p:\n" + ("listen: 127.0.0.1:" + port + "\n" + timeout + parts[0]).indent(2) + parts[1];
            try {
                Files.move(Files.writeString(folder().resolve("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        RespClient client() {
            return own(new RespClient(port));
        }

        Placement placement() {
            return new ProxyConfig.Source(file).read().pools().get(0).placement();
        }

        List<String> keysOf(Server server, List<String> keys) {
            Placement placement = placement();
            return keys.stream()
                    .filter(key -> placement.owner(key).address().equals(server.address()))
                    .toList();
        }

        String page(String path) {
            try (Wire wire = new Wire(http)) {
                wire.write("GET " + path + " HTTP/1.1\r\n\r\n");
                return wire.readToEnd();
            }
        }

        /** Returns the sum of a metric over the lines that hold {@code label}. */
        long metric(String name, String label) {
            return (long) page("/metrics")
                    .lines()
                    .filter(line -> line.startsWith("ringway_proxy_" + name + "{") && line.contains(label))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        }

        void awaitMetric(String name, String label, long value) {
            Await.until(name + " of " + label + " is " + value, () -> metric(name, label) == value);
        }

        void awaitUp(Server server, boolean up) {
            awaitMetric("server_up", name(server), up ? 1 : 0);
        }

        @Override
        public void close() {
            proxy.close();
        }
    }
}
