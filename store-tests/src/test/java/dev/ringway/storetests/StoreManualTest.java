package dev.ringway.storetests;

import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Manual;
import org.junit.jupiter.api.Test;

class StoreManualTest {
    @Test
    void aLocalStoreOutlivesAKillAsShown() {
        try (LocalCluster site = new LocalCluster(3)) {
            Manual page = Manual.page("docs/store.md")
                    .section("On one machine")
                    .replacing("./ringway up", "./ringway up --port 7001 --dir . 2>/dev/null")
                    .replacing("./ringway down", "./ringway down --dir .")
                    .replacing("redis-cli", "redis-cli --no-raw")
                    .replacing("ringway-data/", "");
            for (int node = 1; node <= 3; node++) {
                page = page.replacing("pid 410" + node, "pid …").replacing(":700" + node, ":" + site.port(node));
            }
            page.replacing(" 7001 ", " " + site.port(1) + " ")
                    .replacing(" 7002 ", " " + site.port(2) + " ")
                    .runConsole(site.folder());
        }
    }
}
