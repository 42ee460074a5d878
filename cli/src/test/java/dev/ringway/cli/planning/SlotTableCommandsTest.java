package dev.ringway.cli.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SlotTableCommandsTest {
    @Test
    void plansChainThroughAMapAndAgreeWithTheLibrary(@TempDir Path folder) throws IOException {
        Path servers = Files.write(folder.resolve("servers.txt"), List.of("a", "b", "c"));
        Path map = folder.resolve("map.json");
        Cli.run("plan", "--servers", servers, "--algorithm", "slots", "--replicas", 3, "--add", "d", "--out", map)
                .text();
        SlotTable table = Planner.table(Topology.named("a", "b", "c"), 3).with(Topology.named("a", "b", "c", "d"));
        for (String name : List.of("e", "f", "g")) {
            JsonNode plan = Cli.run("plan", "--servers", map, "--add", name, "--out", map, "--json")
                    .json();
            assertThat(plan.get("moved").asDouble())
                    .isLessThan(1.1 * plan.get("minimum").asDouble());
            assertThat(plan.get("after").get("max_over_mean").asDouble()).isLessThan(1.02);
            table = table.with(table.topology().with(Node.of(name)));
        }
        String replicas = table.replicas("user:42", 3).stream().map(Node::name).collect(Collectors.joining(","));
        assertThat(Cli.run("locate", "--servers", map, "user:42").text()).isEqualTo("user:42\t" + replicas + "\n");
    }

    @Test
    void aTableHasOneCopyUnlessMoreAreAskedFor(@TempDir Path folder) throws IOException {
        Path servers = Files.write(folder.resolve("servers.txt"), List.of("a", "b"));
        assertThat(Cli.run("inspect", "--servers", servers, "--algorithm", "slots", "--json")
                        .json()
                        .get("replicas")
                        .asInt())
                .isEqualTo(1);
        Cli.run("inspect", "--servers", servers, "--algorithm", "slots", "--replicas", 3)
                .assertRefused("3 replicas need 3 nodes");
    }
}
