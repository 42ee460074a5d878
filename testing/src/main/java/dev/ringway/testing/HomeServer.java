package dev.ringway.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One real server of etcd or ZooKeeper, on loopback. ZooKeeper's comes from the class path. */
public final class HomeServer implements AutoCloseable {
    private final String scheme;
    private final int port;
    private final ProcessBuilder command;
    private Program program;

    private HomeServer(String scheme, int port, List<String> command) {
        this.scheme = scheme;
        this.port = port;
        this.command = new ProcessBuilder(command);
        // The command line would clash with these, and etcd then refuses to start.
        this.command.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
        program = Program.start(this.command);
    }

    /** Starts an etcd of one server. Flags that name a certificate make it speak TLS. */
    public static HomeServer etcd(Path folder, String... flags) {
        int peerPort = Ports.free();
        return etcdMember(folder, 0, peerPort, List.of(peerPort), flags).awaitPort();
    }

    /** Starts one server of several, without waiting. The others reach server {@code i} on {@code peerPorts[i]}. */
    public static HomeServer etcdMember(
            Path folder, int index, int listenPort, List<Integer> peerPorts, String... flags) {
        int port = Ports.free();
        String clients = (String.join(" ", flags).contains("--cert-file") ? "https" : "http") + "://127.0.0.1:" + port;
        List<String> peers = new ArrayList<>();
        for (int i = 0; i < peerPorts.size(); i++) {
            peers.add("s" + i + "=http://127.0.0.1:" + peerPorts.get(i));
        }
        List<String> command = new ArrayList<>(List.of(
                "etcd",
                "--name=s" + index,
                "--data-dir=" + folder.resolve("etcd-" + port),
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=http://127.0.0.1:" + listenPort,
                "--initial-advertise-peer-urls=http://127.0.0.1:" + peerPorts.get(index),
                "--initial-cluster=" + String.join(",", peers)));
        command.addAll(List.of(flags));
        return new HomeServer("etcd", port, command);
    }

    /** Starts a ZooKeeper of one server. Settings that name a key store make it speak TLS. */
    public static HomeServer zooKeeper(Path folder, String... settings) {
        return zooKeeperMember(folder, 0, settings).awaitPort();
    }

    /** Starts one server of several, which the settings list, without waiting. */
    public static HomeServer zooKeeperMember(Path folder, int id, String... settings) {
        int port = Ports.free();
        Path data = folder.resolve("zk-" + port);
        String kind = String.join(" ", settings).contains("keyStore") ? "secureClient" : "client";
        List<String> config = new ArrayList<>(List.of(
                "dataDir=" + data,
                kind + "Port=" + port,
                kind + "PortAddress=127.0.0.1",
                "tickTime=500",
                "maxSessionTimeout=60000",
                "maxClientCnxns=0",
                "preAllocSize=1024",
                "admin.enableServer=false"));
        config.addAll(List.of(settings));
        try {
            Files.writeString(Files.createDirectories(data).resolve("myid"), Integer.toString(id));
            Files.write(data.resolve("zoo.cfg"), config);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new HomeServer(
                "zk",
                port,
                Checkout.java(
                        List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                        "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                        data.resolve("zoo.cfg").toString()));
    }

    public HomeServer awaitPort() {
        program.awaitPort(port);
        return this;
    }

    public int port() {
        return port;
    }

    /** Returns the place of a map on this server, or behind a relay on another port. */
    public String where(int port, String name) {
        return scheme + "://127.0.0.1:" + port + "/ringway/" + name;
    }

    public String where(String name) {
        return where(port, name);
    }

    /** Starts it again after {@link #close}, on the same data. */
    public void restart() {
        program = Program.start(command);
        awaitPort();
    }

    /** Ends it as {@code kill -9} does. */
    @Override
    public void close() {
        program.close();
    }
}
