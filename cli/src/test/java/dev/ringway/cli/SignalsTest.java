package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The signals that twemproxy outlives, sent to servers that the real launcher started. */
class SignalsTest {
    private static void assertOutlivesSignals(RespClient client, Consumer<String> send) {
        Await.until("it serves", () -> "OK".equals(client.call("SET", "count", 0)));
        long count = 0;
        for (String signal : List.of("USR1", "USR2", "TTIN", "TTOU", "PIPE", "USR2")) {
            send.accept(signal);
            assertThat(client.call("INCR", "count")).as(signal).isEqualTo(++count);
        }
    }

    @Test
    void theProxyGoesOn(@TempDir Path folder) throws IOException {
        int port = Ports.free();
        try (Server redis = Server.redis()) {
            Files.writeString(
                    folder.resolve("pool.yml"),
                    "p: {listen: '127.0.0.1:%d', redis: true, servers: ['%s:1']}".formatted(port, redis.address()));
            String launcher = Checkout.path("ringway").toString();
            try (Program proxy = Program.start(folder, launcher, "proxy", "-c", "pool.yml", "-s", "0")
                            .awaitPort(port);
                    RespClient client = new RespClient(port)) {
                assertOutlivesSignals(client, proxy::signal);
                proxy.signal("TERM");
                assertThat(proxy.awaitExit()).as(proxy.output()).isZero();
            }
        }
    }

    @Test
    void aStoresNodeGoesOn() {
        try (LocalCluster store = new LocalCluster(1).up();
                RespClient client = store.client(1)) {
            assertOutlivesSignals(client, signal -> store.signal(signal, 1));
        }
    }
}
