package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.THREE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metrics and the examples for Prometheus, judged by its own tool. */
class AlertsTest {
    private static final Path ALERTS = Checkout.path("examples/prometheus/store-alerts.yml");
    private static final Path CASES = Checkout.path("cli/src/test/resources/store-alerts-test.yml");

    @TempDir
    Path folder;

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void everyAlertFiresWhenItShouldAndOnlyThen() throws IOException {
        assertThat(Files.readString(CASES)).contains(all("(?<=alert: )\\w+", Files.readString(ALERTS)));
        Files.copy(CASES, folder.resolve("cases.yml"));
        Manual.shell(folder, """
                cp examples/prometheus/* . && touch ca.crt password
                promtool check config prometheus.yml
                promtool test rules cases.yml
                """);
    }

    @Test
    void aNodeGivesSoundMetricsWithEveryNameThatTheAlertsAndTheManualUse() throws IOException {
        String fetch = "curl -sS --noproxy '*' http://127.0.0.1:" + THREE.port(1) + "/metrics";
        String metrics =
                Program.run(folder, "sh", "-ec", fetch + " > metrics; promtool check metrics < metrics; cat metrics");
        assertThat(all("(?m)^\\w+", metrics)).containsAll(all("ringway_store_\\w+", Files.readString(ALERTS)));

        String page = Files.readString(Checkout.path("docs/monitoring.md"));
        String firstColumn = String.join("", all("(?m)^\\| `[^|]*", page.substring(page.indexOf("### Metrics"))));
        assertThat(all("(?<=# TYPE ringway_store_)\\w+", metrics)).containsAll(all("(?<=`)\\w+", firstColumn));
    }
}
