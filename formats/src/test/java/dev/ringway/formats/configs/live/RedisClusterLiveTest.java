package dev.ringway.formats.configs.live;

import dev.ringway.placement.Node;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisClusterLiveTest {
    private static final int MASTERS = 4;

    private final Live live = new Live();
    private final int firstPort = Ports.freeRun(2 * MASTERS);

    @Test
    void aClusterWithScatteredSlotsRedirectsAsRingwaySays(@TempDir Path folder) throws IOException {
        List<Program> masters = new ArrayList<>();
        try {
            for (int master = 0; master < MASTERS; master++) {
                int port = firstPort + master;
                String command = "redis-server --bind 127.0.0.1 --cluster-enabled yes --port " + port
                        + " --cluster-port " + (port + MASTERS) + " --cluster-config-file " + port + ".conf";
                masters.add(Program.start(folder, command.split(" ")));
                masters.get(master).awaitPort(port);
            }
            scatterSlots(folder);
            Await.until(
                    "the cluster is whole", () -> cli(folder, 0, "cluster info").contains("cluster_state:ok"));

            // The first master has no slots, so it redirects every key.
            for (int round = 0; round < 10; round++) {
                List<String> keys = live.keys();
                List<String> real = Live.askRedis(firstPort, keys, Pattern.compile("-MOVED \\d+ (\\S+)"));
                live.assertOwners(cli(folder, 0, "cluster nodes"), "cluster", keys, Node::name, real);
            }
        } finally {
            masters.forEach(Program::close);
        }
    }

    private void scatterSlots(Path folder) {
        String[] runs = {"", " 0 0", " 1 1", " 2 2"};
        for (int first = 3; first < 16_384; ) {
            int last = Math.min(16_383, first + live.random.nextInt(live.random.nextBoolean() ? 2 : 600));
            runs[1 + live.random.nextInt(MASTERS - 1)] += " " + first + " " + last;
            first = last + 1;
        }
        for (int master = 1; master < MASTERS; master++) {
            cli(folder, master, "cluster addslotsrange" + runs[master]);
            cli(folder, 0, "cluster meet 127.0.0.1 " + (firstPort + master) + " " + (firstPort + master + MASTERS));
        }
    }

    private String cli(Path folder, int master, String command) {
        return Program.run(folder, ("redis-cli -p " + (firstPort + master) + " " + command).split(" "));
    }
}
