package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Python and C++ ports of the ring give the same owners as Java. */
class PortsTest {
    private static final List<String> PORTS = List.of("python3 " + Checkout.path("examples/ports/ring.py"), "./ring");

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() {
        String source = Checkout.path("examples/ports/ring.cpp").toString();
        Program.run(folder, "g++", "-std=c++20", "-Wall", "-Wextra", "-Werror", source, "-o", "ring");
    }

    @Test
    void allThreeLanguagesGiveTheSameOwners() throws IOException {
        String nodes = "a=1\nnœud#1=2.5\nlight=0.001\nhalf=0.125\noff=0\n";
        Files.writeString(folder.resolve("nodes"), nodes);
        Path servers = Files.writeString(folder.resolve("servers"), "name,weight\n" + nodes.replace('=', ','));
        Path keys = Files.write(
                folder.resolve("keys"),
                IntStream.range(0, 20_000).mapToObj(i -> "键 " + i).toList());
        String java = Cli.run("locate", "--servers", servers, "--keys", keys, "--hash", "fnv1a", "--points", 100)
                .text();
        assertThat(java).contains("\tlight\n", "\thalf\n");
        for (String port : PORTS) {
            assertThat(Program.run(folder, "bash", "-c", "LC_ALL=C.UTF-8 " + port + " 100 $(cat nodes) <keys"))
                    .isEqualTo(java);
        }
    }

    @Test
    void bothToursPrintTheSameBalance() {
        assertThat(Program.run(folder, "bash", "-c", PORTS.get(0)))
                .isEqualTo(Program.run(folder, "bash", "-c", PORTS.get(1)))
                .containsPattern("standard deviation: [\\d.]+ keys, 1?\\d\\.\\d% of the mean")
                .endsWith("leaves 0 keys moved\n");
    }
}
