package dev.ringway.proxy.versus;

import dev.ringway.membership.home.Home;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.Proxy;
import dev.ringway.proxy.config.ProxyConfig;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** twemproxy or Ringway's proxy, as a process with servers of its own. The two configs differ only in their ports. */
final class Deployment implements AutoCloseable {
    private final Setup setup;
    private final boolean isTwemproxy;
    private final Path folder;
    private final Path config;
    private final int port = Ports.free();
    private final List<Server> servers = new ArrayList<>();
    private final List<Server> primaries = new ArrayList<>();
    private Placement placement;
    private Program proxy;

    Deployment(Setup setup, boolean isTwemproxy, Path folder) {
        this.setup = setup;
        this.isTwemproxy = isTwemproxy;
        this.folder = folder;
        config = folder.resolve("nutcracker.yml");
    }

    /** Runs Ringway's proxy on a config. It has its own process, so that it can be killed with all that it knows. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Proxy.start(
                new ProxyConfig.Source(Path.of(args[0])), new Proxy.Options(2, null, null, Home::open, () -> false));
        Thread.currentThread().join();
    }

    /** Starts a server, which is not in the config until that is saved. */
    void addServer() {
        Path data = folderOf(servers.size());
        Program.run(new ProcessBuilder("mkdir", "-p", data.toString()));
        if (setup.ofReplicas()) {
            Server primary = Server.redis("--repl-diskless-sync-delay", "0", "--dir", data.toString());
            primaries.add(primary);
            servers.add(Server.redis(
                    "--replicaof",
                    "127.0.0.1",
                    "" + primary.port(),
                    "--repl-diskless-load",
                    "on-empty-db",
                    "--dir",
                    data.toString()));
        } else if (setup.isDurable()) {
            servers.add(Server.redis("--appendonly", "yes", "--appendfsync", "always", "--dir", data.toString()));
        } else {
            servers.add(Server.memcached());
        }
    }

    Path folderOf(int server) {
        return folder.resolve("server-" + server);
    }

    /** Writes the config. Ringway follows it, and a twemproxy that runs is restarted. */
    void saveConfig() {
        StringBuilder text = new StringBuilder("""
                pool:
                  listen: 127.0.0.1:%d
                  hash: fnv1a_64
                  distribution: ketama
                  redis: %s
                  timeout: 700
                  auto_eject_hosts: %s
                  server_failure_limit: 1
                  server_retry_timeout: 1000
                  servers:
                """.formatted(port, setup.dialect() == Dialect.REDIS, setup.ejects()));
        for (int at = 0; at < servers.size(); at++) {
            text.append("   - " + servers.get(at).address() + ":1 server-" + at + "\n");
        }
        try {
            Files.move(Files.writeString(folder.resolve("next"), text), config, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        placement = new ProxyConfig.Source(config).read().pools().get(0).placement();
        if (isTwemproxy && proxy != null) {
            killProxy();
            startProxy();
        }
    }

    void startProxy() {
        List<String> command = isTwemproxy
                ? List.of(
                        "nutcracker",
                        "-c",
                        config.toString(),
                        "-o",
                        "/dev/stderr",
                        "-a",
                        "127.0.0.1",
                        "-s",
                        "" + Ports.free())
                : Checkout.java(
                        List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx256m"),
                        Deployment.class.getName(),
                        config.toString());
        proxy = Program.start(new ProcessBuilder(command));
        proxy.awaitPort(port);
    }

    void killProxy() {
        proxy.close();
        proxy = null;
    }

    String log() {
        return proxy == null ? "" : proxy.output();
    }

    int port() {
        return port;
    }

    int size() {
        return servers.size();
    }

    Server server(int index) {
        return servers.get(index);
    }

    int ownerOf(String key) {
        return placement.topology().indexOf(placement.owner(key).name());
    }

    List<Boolean> write(List<Write> writes) {
        return setup.dialect().write(port, writes);
    }

    /** Writes past the proxy, as another program does. */
    List<Boolean> writeAt(int server, List<Write> writes) {
        return setup.dialect()
                .write((setup.ofReplicas() ? primaries : servers).get(server).port(), writes);
    }

    Map<String, Value> read(Collection<String> keys) {
        return setup.dialect().read(port, keys, false);
    }

    /** Returns what each server holds of these keys. All servers must be running. */
    List<Map<String, Value>> readAtServers(Collection<String> keys) {
        return servers.stream()
                .map(server -> setup.dialect().read(server.port(), keys, true))
                .toList();
    }

    @Override
    public void close() {
        if (proxy != null) {
            killProxy();
        }
        servers.forEach(Server::close);
        primaries.forEach(Server::close);
    }
}
