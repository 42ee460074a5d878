package dev.ringway.bench.store;

import dev.ringway.bench.store.RespLoad.Target;
import dev.ringway.testing.Await;
import dev.ringway.testing.Installs;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.nio.file.Path;
import java.util.List;

/** A primary and two replicas that sync every write. A write counts once WAITAOF says that two disks have it. */
final class Valkey implements Contender {
    static final Path PROGRAMS = Installs.conda("valkey-server=9");

    private final Servers servers = new Servers();
    private final int port = Ports.freeRun(3);

    Valkey() {
        for (int node = 0; node < 3; node++) {
            start(servers, port + node, node == 0 ? "" : "replicaof 127.0.0.1 " + port);
        }
        try (RespClient client = new RespClient(port)) {
            Await.until("both replicas follow", () -> {
                client.call("set", "ready", 1);
                return client.text("waitaof", 1, 2, 100).equals("[1, 2]");
            });
        }
    }

    static Program start(Servers servers, int port, String more) {
        String settings = """
                bind 127.0.0.1
                port %d
                save ""
                appendonly yes
                appendfsync always
                repl-diskless-sync-delay 0
                %s
                """.formatted(port, more);
        return servers.start(
                        "env",
                        "valkey.conf",
                        settings,
                        PROGRAMS.resolve("valkey-server").toString(),
                        "valkey.conf")
                .awaitPort(port);
    }

    int port() {
        return port;
    }

    @Override
    public String name() {
        return "Valkey";
    }

    @Override
    public void run(Tally tally) {
        RespLoad.run(tally, List.of(new Target(port, key -> true)), true);
    }

    @Override
    public List<Long> pids() {
        return servers.pids();
    }

    @Override
    public void close() {
        servers.close();
    }
}
