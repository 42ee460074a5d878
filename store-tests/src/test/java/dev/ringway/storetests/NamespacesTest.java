package dev.ringway.storetests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Starts a {@link FaultRun} in a network namespace of its own. {@code ./faults} asks for more rounds. */
class NamespacesTest {
    // Whatever a run starts is in its process namespace, and so ends with it.
    private static final List<String> AS_ROOT = List.of("unshare", "--net", "--pid", "--mount-proc", "--kill-child");

    @Test
    void historiesStayLinearizableThroughPartitionsKillsPausesAndChanges(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws IOException, InterruptedException {
        Optional<List<String>> unshare = Stream.of(AS_ROOT, with(AS_ROOT, List.of("--map-root-user")))
                .filter(NamespacesTest::canMakeHosts)
                .findFirst();
        if (unshare.isEmpty()) {
            String reason = "this machine lets us make no network namespace with a bridge and a firewall";
            assertThat(System.getProperty("faults.rounds")).as(reason).isNull();
            String bar = "!".repeat(100);
            System.err.println(bar + "\nTHE STORE WAS NOT TESTED THROUGH PARTITIONS: " + reason + "\n" + bar);
            abort(reason);
        }
        String seed = System.getProperty("faults.seed", "1");
        List<String> run = Checkout.java(
                List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dringway.root=" + Checkout.path("")),
                FaultRun.class.getName(),
                folder.toString(),
                System.getProperty("faults.rounds", "0"),
                seed);
        Process process = new ProcessBuilder(with(unshare.orElseThrow(), run))
                .redirectErrorStream(true)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            lines.lines().forEach(System.out::println);
        }
        assertThat(process.waitFor())
                .as("the run of seed %s, whose logs are in %s", seed, folder)
                .isZero();
    }

    private static boolean canMakeHosts(List<String> unshare) {
        String probe = "ip link add name hub type bridge; ip link add name one type veth; nft add table ip probe";
        try (Program program = Program.start(new ProcessBuilder(with(unshare, List.of("sh", "-ec", probe))))) {
            return program.awaitExit() == 0;
        }
    }

    private static List<String> with(List<String> some, List<String> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }
}
