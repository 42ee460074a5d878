package dev.ringway.bench.store;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Three nodes with three copies, the commit log synced in batches, QUORUM, and the faster second version of Paxos. */
final class Cassandra implements Contender {
    private static final List<String> OPENED = List.of(
            "java.base/jdk.internal.misc",
            "java.base/jdk.internal.ref",
            "java.base/jdk.internal.util",
            "java.base/jdk.internal.loader",
            "java.base/jdk.internal.reflect",
            "java.base/jdk.internal.math",
            "java.base/jdk.internal.module",
            "java.base/sun.nio.ch",
            "java.base/java.io",
            "java.base/java.nio",
            "java.base/java.math",
            "java.base/java.net",
            "java.base/java.lang",
            "java.base/java.lang.ref",
            "java.base/java.lang.reflect",
            "java.base/java.lang.module",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.base/java.util.concurrent.atomic",
            "java.rmi/sun.rmi.registry",
            "java.rmi/sun.rmi.server",
            "java.management.rmi/com.sun.jmx.remote.internal.rmi",
            "jdk.management/com.sun.management.internal",
            "java.sql/java.sql");

    private final Servers servers = new Servers();
    private final int port = Ports.freeRun(2);
    private final CqlSession session;
    private final PreparedStatement write;
    private final PreparedStatement read;
    private final PreparedStatement create;

    Cassandra() {
        for (int node = 1; node <= 3; node++) {
            servers.start("env", "cassandra.yaml", settings(node), command());
        }
        Await.until("Cassandra listens", Duration.ofMinutes(10), () -> {
            for (int node = 1; node <= 3; node++) {
                Program program = servers.all().get(node - 1);
                if (!program.process().isAlive()) {
                    throw new AssertionError(program.output());
                }
                new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) node}), port + 1).close();
            }
            return true;
        });
        session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port + 1))
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                        .build())
                .build();
        session.execute("CREATE KEYSPACE b WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
        session.execute("CREATE TABLE b.t (k blob PRIMARY KEY, v blob)");
        write = session.prepare("INSERT INTO b.t (k, v) VALUES (?, ?)");
        read = session.prepare("SELECT v FROM b.t WHERE k = ?");
        create = session.prepare("INSERT INTO b.t (k, v) VALUES (?, ?) IF NOT EXISTS");
    }

    private String settings(int node) {
        return """
                cluster_name: bench
                num_tokens: 1
                initial_token: "%d"
                auto_bootstrap: false
                partitioner: org.apache.cassandra.dht.Murmur3Partitioner
                endpoint_snitch: SimpleSnitch
                seed_provider:
                  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                    parameters: [{seeds: "127.0.0.1:%3$d"}]
                listen_address: 127.0.0.%2$d
                rpc_address: 127.0.0.%2$d
                storage_port: %3$d
                native_transport_port: %4$d
                commitlog_sync: batch
                paxos_variant: v2
                write_request_timeout: 30s
                read_request_timeout: 30s
                cas_contention_timeout: 30s
                """.formatted((node - 2) * (Long.MAX_VALUE / 3 * 2), node, port, port + 1);
    }

    private static String[] command() {
        String classPath = System.getProperty("java.class.path");
        String agent = Stream.of(classPath.split(File.pathSeparator))
                .filter(jar -> new File(jar).getName().startsWith("jamm-"))
                .findAny()
                .orElseThrow();
        List<String> words = new ArrayList<>(List.of(Checkout.java(), "-Xms2g", "-Xmx2g", "-XX:+UseG1GC"));
        OPENED.forEach(name -> words.add("--add-opens=" + name + "=ALL-UNNAMED"));
        words.addAll(List.of(
                "-XX:MaxGCPauseMillis=300",
                "-javaagent:" + agent,
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-Djava.net.preferIPv4Stack=true",
                "-Dcassandra-foreground=yes",
                "-Dcassandra.config=file:cassandra.yaml",
                "-Dcassandra.storagedir=data",
                "-Dcassandra.triggers_dir=.",
                "-cp",
                classPath,
                "org.apache.cassandra.service.CassandraDaemon"));
        return words.toArray(String[]::new);
    }

    @Override
    public String name() {
        return "Cassandra";
    }

    @Override
    public void run(Tally tally) {
        Load load = tally.load;
        Contender.keepInFlight(
                tally,
                key -> session.executeAsync(
                        load.kind() == Load.Kind.READ
                                ? read.bind(ByteBuffer.wrap(key))
                                : (load.kind() == Load.Kind.WRITE ? write : create)
                                        .bind(ByteBuffer.wrap(key), ByteBuffer.wrap(load.randomValue()))));
    }

    @Override
    public List<Long> pids() {
        return servers.pids();
    }

    @Override
    public void close() {
        session.close();
        servers.close();
    }
}
