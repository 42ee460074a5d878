package dev.ringway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import dev.ringway.testing.Wire;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may see a pool's keys on the proxy's HTTP and statistics ports. */
class HotKeysTest {
    private static final String PAGE = "/hot-keys?seconds=1";

    @RegisterExtension
    final Rig rig = new Rig();

    private final String servers = "redis: true\n" + Rig.list(rig.servers(1, Server::redis));

    private static String get(Rig.Running proxy, String path, String... headers) {
        try (Wire wire = new Wire(proxy.http)) {
            wire.write("GET " + path + " HTTP/1.1\r\n");
            List.of(headers).forEach(header -> wire.write(header + "\r\n"));
            wire.write("\r\n");
            return wire.readToEnd();
        }
    }

    private static String login(String password) {
        return "Authorization: Basic " + Base64.getEncoder().encodeToString(("any:" + password).getBytes(UTF_8));
    }

    private String pool(String name, Object listen, String settings) {
        return name + ":\n" + ("listen: " + listen + "\n" + settings + servers).indent(2);
    }

    @Test
    void aPoolsKeysGoOnlyToThoseWhoKnowItsPassword() {
        Server guarded = rig.own(Server.redis("--requirepass", "first-secret"));
        int second = Ports.free();
        Rig.Running proxy = rig.proxy("redis: true\nredis_auth: first-secret\n" + Rig.list(List.of(guarded)) + "---\n"
                + pool("q", "127.0.0.1:" + second, "client_auth: second-secret\n"));
        RespClient ofFirst = proxy.client();
        RespClient ofSecond = rig.own(new RespClient(second));
        assertThat(ofFirst.call("AUTH", "first-secret")).isEqualTo("OK");
        assertThat(ofSecond.call("AUTH", "second-secret")).isEqualTo("OK");

        assertThat(get(proxy, PAGE)).startsWith("HTTP/1.1 401").containsIgnoringCase("www-authenticate");
        assertThat(get(proxy, PAGE, login("wrong"))).startsWith("HTTP/1.1 401");
        assertThat(get(proxy, PAGE, "Authorization: Basic !")).startsWith("HTTP/1.1 401");
        Await.until("requests fall into the count", () -> {
            List<CompletableFuture<String>> pages = List.of("first-secret", "second-secret").stream()
                    .map(password -> CompletableFuture.supplyAsync(
                            () -> get(proxy, PAGE, login(password), "Host: proxy.example"),
                            task -> new Thread(task).start()))
                    .toList();
            while (!pages.stream().allMatch(CompletableFuture::isDone)) {
                ofFirst.call("GET", "session:first");
                ofSecond.call("GET", "session:second");
            }
            assertThat(pages.get(0).join()).startsWith("HTTP/1.1 200").doesNotContain("session:second");
            assertThat(pages.get(1).join()).startsWith("HTTP/1.1 200").doesNotContain("session:first");
            return pages.get(0).join().contains("session:first")
                    && pages.get(1).join().contains("session:second");
        });

        String statistics = rig.own(new Wire(proxy.statistics)).readToEnd();
        assertThat(List.of(statistics, get(proxy, "/stats"), get(proxy, "/metrics"), get(proxy, "/ready")))
                .allSatisfy(text -> assertThat(text).isNotEmpty().doesNotContain("secret", "session:"));
    }

    @Test
    void aPoolWithoutAPasswordShowsItsKeysOnlyToThoseOnThisMachineWhoCouldConnect() {
        Certificate certificate = Certificate.create(rig.folder(), "proxy");
        String mutual =
                "listen_tls: {certificate: %s, key: %s, ca: %1$s}\n".formatted(certificate.file(), certificate.key());
        Rig.Running proxy = rig.proxy(servers + "---\n"
                + pool("shared", rig.folder().resolve("a") + " 0666", "")
                + pool("private", rig.folder().resolve("b") + " 0600", "")
                + pool("mutual", "127.0.0.1:" + Ports.free(), mutual));

        assertThat(get(proxy, PAGE, "Host: localhost:" + proxy.http))
                .contains("\"p\":", "\"shared\":")
                .doesNotContain("private", "mutual");
        assertThat(get(proxy, PAGE, "Host: site.example")).startsWith("HTTP/1.1 403");
        assertThat(get(proxy, PAGE, "X-Forwarded-For: 192.0.2.1")).startsWith("HTTP/1.1 403");
    }
}
