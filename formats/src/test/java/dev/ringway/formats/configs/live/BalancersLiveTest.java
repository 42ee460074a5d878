package dev.ringway.formats.configs.live;

import dev.ringway.placement.Node;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** nginx and HAProxy, each of which also serves as its own backends. */
class BalancersLiveTest {
    private static final int POOLS = 10;

    private final Live live = new Live();
    private final int port = Ports.free();

    @Test
    void randomUpstreamsRouteAsRingwaySays(@TempDir Path folder) throws IOException {
        List<String> addresses = new ArrayList<>(List.of("unix:" + folder.resolve("s")));
        while (addresses.size() < 12) {
            addresses.add("127.0.0." + addresses.size() + ":" + Ports.free());
        }
        StringBuilder config = new StringBuilder(
                        "daemon off; master_process off; pid pid; error_log stderr;\nevents {}\n")
                .append("http {\naccess_log off;\n");
        for (String kind : List.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")) {
            config.append(kind + "_temp_path " + kind + ";\n");
        }
        config.append("server { listen " + String.join("; listen ", addresses) + "; return 204; }\n");
        StringBuilder locations = new StringBuilder();
        for (int pool = 0; pool < POOLS; pool++) {
            config.append(upstream("pool" + pool, live.someOf(addresses)));
            locations.append("location = /pool" + pool + " { proxy_pass http://pool" + pool + "; }\n");
        }
        config.append(
                "server { listen 127.0.0.1:" + port + "; add_header X-Owner $upstream_addr;\n" + locations + "}}\n");
        Files.writeString(folder.resolve("nginx.conf"), config);

        compare(
                Program.start(folder, "nginx", "-p", folder + "/", "-e", "stderr", "-c", "nginx.conf"),
                config,
                Node::address);
    }

    // At most half of the weight is down, so that nginx all but never falls back to round robin.
    private String upstream(String name, List<String> addresses) {
        StringBuilder upstream = new StringBuilder("upstream " + name + " {\n  hash $http_x_key consistent;\n");
        int surplus = 0;
        for (String address : addresses) {
            int weight = 1 + live.random.nextInt(9);
            boolean down = weight <= surplus && live.random.nextInt(3) == 0;
            surplus += down ? -weight : weight;
            upstream.append("  server " + address + " weight=" + weight + (down ? " down;\n" : ";\n"));
        }
        return upstream + "}\n";
    }

    @Test
    void randomBackendsRouteAsRingwaySays(@TempDir Path folder) throws IOException {
        String origin = "127.0.0.1:" + Ports.free();
        StringBuilder config = new StringBuilder("""
                global
                    maxconn 100
                    nbthread 1
                defaults
                    mode http
                    timeout connect 90s
                    timeout client 90s
                    timeout server 90s
                    balance hdr(X-Key)
                    default-server weight 3
                frontend origin
                    bind %s
                    http-request return status 204
                frontend front
                    bind 127.0.0.1:%d
                    http-response set-header X-Owner %%s
                    use_backend %%[path,field(2,/)]
                """.formatted(origin, port));
        for (int pool = 0; pool < POOLS; pool++) {
            String function = List.of("", "sdbm", "djb2", "wt6", "crc32").get(pool / 2);
            config.append("backend pool" + pool + "\n    hash-type consistent " + function)
                    .append(pool > 1 && pool % 2 == 0 ? " avalanche\n" : "\n")
                    .append("    server first " + origin + "\n");
            List<String> ids = new ArrayList<>(live.someOf(List.of("1", "2", "3", "5", "8", "700", "2000000")));
            for (int i = live.random.nextInt(12); i >= 0; i--) {
                config.append("    server s" + i + " " + origin)
                        .append(live.oneOf("", " backup", " disabled", " weight 0", " weight 1", " weight 256", ""))
                        .append(ids.isEmpty() || live.random.nextBoolean() ? "\n" : " id " + ids.remove(0) + "\n");
            }
        }
        Files.writeString(folder.resolve("haproxy.cfg"), config);

        compare(Program.start(folder, "haproxy", "-db", "-f", "haproxy.cfg"), config, Node::name);
    }

    private void compare(Program balancer, StringBuilder config, Function<Node, String> part) throws IOException {
        try (balancer) {
            balancer.awaitPort(port);
            for (int pool = 0; pool < POOLS; pool++) {
                List<String> keys = live.keys();
                live.assertOwners(
                        config.toString(), "pool" + pool, keys, part, Live.askHttp(port, "pool" + pool, keys));
            }
        }
    }
}
