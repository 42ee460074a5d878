package dev.ringway.formats.configs.live;

import dev.ringway.placement.Node;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwemproxyLiveTest {
    private static final List<String> HASHES = List.of(
            "one_at_a_time md5 crc16 crc32 crc32a fnv1_64 fnv1a_64 fnv1_32 fnv1a_32 hsieh murmur jenkins".split(" "));
    private static final int POOLS = 3 * 12;

    private final Live live = new Live();

    @Test
    void randomPoolsRouteAsRingwaySays(@TempDir Path folder) throws IOException {
        try (NamingBackends backends = new NamingBackends()) {
            List<String> addresses = new ArrayList<>(List.of(backends.onSocket(folder.resolve("s"))));
            for (int i = 0; i < 3; i++) {
                // An address of its own for each process, as the port that twemproxy treats apart is fixed.
                long pid = ProcessHandle.current().pid();
                addresses.add(backends.onPort("127." + (100 + i) + "." + (pid >> 8 & 255) + "." + (pid & 255), 11_211));
            }
            while (addresses.size() < 26) {
                addresses.add(backends.onPort("127.0.0.1", Ports.free()));
            }
            int firstPort = Ports.freeRun(POOLS);
            StringBuilder config = new StringBuilder();
            for (int pool = 0; pool < POOLS; pool++) {
                config.append(pool(pool, firstPort + pool, live.someOf(addresses)));
            }
            Files.writeString(folder.resolve("pools.yml"), config);

            try (Program proxy = Program.start(
                    folder, "nutcracker", "-c", "pools.yml", "-a", "127.0.0.1", "-s", "" + Ports.free())) {
                for (int pool = 0; pool < POOLS; pool++) {
                    proxy.awaitPort(firstPort + pool);
                    List<String> keys = live.keys();
                    keys.add("");
                    List<String> real = Live.askRedis(firstPort + pool, keys, Pattern.compile("<(.*)>"));
                    live.assertOwners(config.toString(), "pool" + pool, keys, Node::address, real);
                }
            }
        }
    }

    private String pool(int number, int port, List<String> addresses) {
        StringBuilder pool = new StringBuilder("pool" + number + ":\n  listen: 127.0.0.1:" + port + "\n  redis: true\n")
                .append("  hash: " + HASHES.get(number / 3) + "\n")
                .append(number % 3 == 0 ? "  distribution: modula\n" : "")
                .append(live.oneOf("", "  hash_tag: \"{}\"\n", "  hash_tag: $$\n"))
                .append("  servers:\n");
        int mostWeight = Integer.parseInt(live.oneOf("1", "5", "1000"));
        for (int i = 0; i < addresses.size(); i++) {
            String name = live.oneOf("", " " + addresses.get(i), " n" + i, " süd-" + i);
            pool.append("    - " + addresses.get(i) + ":" + (1 + live.random.nextInt(mostWeight)) + name + "\n");
        }
        return pool.toString();
    }
}
