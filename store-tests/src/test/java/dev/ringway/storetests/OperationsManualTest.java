package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/operations.md with the example units. Each machine is a folder and a loopback address. */
class OperationsManualTest {
    private static final Manual MANUAL = Manual.page("docs/operations.md");
    private static final List<Integer> MACHINES = List.of(1, 2, 3);
    private static final Pattern PLACE = Pattern.compile("/(etc|opt|usr/local|var/lib)/|10\\.0\\.0\\.|7001|2379|2380");

    private final int port = Ports.freeRun(3);
    private final Map<String, String> addresses =
            Map.of("10.0.0.", "127.0.0.", "7001", "" + port, "2379", "" + (port + 1), "2380", "" + (port + 2));

    @TempDir
    Path folder;

    /** Runs the blocks that hold these texts, in one shell on a machine. Machine 0 is the operator's own. */
    private String on(int machine, String... parts) {
        Path root = folder.resolve("root-" + machine);
        StringBuilder script =
                new StringBuilder(". " + Checkout.path("store-tests/src/test/resources/machine.sh") + "\n");
        for (String part : parts) {
            script.append(PLACE.matcher(MANUAL.block("sh", part))
                    .replaceAll(place ->
                            Matcher.quoteReplacement(addresses.getOrDefault(place.group(), root + place.group()))));
        }
        ProcessBuilder shell = new ProcessBuilder("bash", "-eo", "pipefail", "-c", script.toString())
                .directory(
                        folder.resolve(machine == 0 ? "" : "store-" + machine).toFile());
        shell.environment().putAll(Map.of("ROOT", root.toString(), "n", "" + machine));
        return Program.run(shell);
    }

    // Of links, since ArchiveTest checks the real one, and that takes long to pack.
    private void handOutTheArchive() {
        Manual.shell(folder, """
                mkdir ringway-0
                ln -s "$(readlink examples)" "$(readlink -f "$(dirname "$(readlink ringway)")/.build/current")"/bin ringway-0
                for machine in store-?; do tar -czf $machine/ringway-0.tar.gz ringway-0; done
                """);
    }

    @Test
    void threeMachinesFromNothingServeAreBackedUpAndRestartInTurn() throws IOException {
        on(0, "openssl req");
        handOutTheArchive();
        MACHINES.forEach(machine -> on(machine, "apt-get", "ETCD_NAME"));
        on(1, "set -a", "cluster init");
        MACHINES.forEach(machine -> on(machine, "enable --now ringway\n"));
        assertThat(on(1, "set -a", "set greeting")).contains("All is well: 3 nodes up", "\nOK");
        assertThat(on(2, "ringway-backup.timer")).contains("Backed up 1 key");
        assertThat(folder.resolve("root-2/var/lib/ringway-backups")).isDirectoryContaining("glob:**/???.backup");

        on(3, "set -a", "systemctl restart ringway");
        assertThat(Files.readString(folder.resolve("root-3/run/ringway.log")))
                .containsPattern("(?s)is ready.*listens on");
        assertThat(on(3, "set -a", "status --map")).startsWith("All is well");
        assertThat(on(1, "etcdctl")).contains("OK");
    }

    @AfterEach
    void stopAll() throws IOException {
        try (Stream<Path> files = Files.walk(folder, 3)) {
            for (Path file :
                    files.filter(any -> any.toString().endsWith(".pid")).toList()) {
                Files.readAllLines(file).stream()
                        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                        .flatMap(ProcessHandle::children)
                        .forEach(ProcessHandle::destroyForcibly);
                Program.run(folder, "flock", file.toString(), "true");
            }
        }
    }
}
