package dev.ringway.proxy.versus;

import static dev.ringway.proxy.versus.Setup.Fault.CLEAN_RESTART;
import static dev.ringway.proxy.versus.Setup.Fault.KILL;
import static dev.ringway.proxy.versus.Setup.Fault.PAUSE;
import static dev.ringway.proxy.versus.Setup.Fault.PROXY_KILLED_IN_AN_OUTAGE;
import static dev.ringway.proxy.versus.Setup.Fault.PROXY_STARTS_BEFORE_SERVERS;
import static dev.ringway.proxy.versus.Setup.Fault.ROLLING_RESTART;
import static dev.ringway.proxy.versus.Setup.Fault.SERVERS_ADDED;
import static dev.ringway.proxy.versus.Setup.Fault.SERVER_RETURNS_WHILE_PROXY_IS_DEAD;
import static dev.ringway.proxy.versus.Setup.Fault.SNAPSHOT_FAILS;
import static dev.ringway.proxy.versus.Setup.Fault.STAND_IN_KILLED_TOO;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real twemproxy and Ringway's proxy get the same config, writes and faults, each on its own real servers, which also
 * hold another program's keys. Ringway must keep all that twemproxy keeps, and never serve a value that a client has
 * replaced or deleted. {@code -Dfuzz.seed=2} gives another run.
 */
class VersusTwemproxyTest {
    private static final long SEED = Long.getLong("fuzz.seed", 1);

    private static final List<Setup> SETUPS = List.of(
            writable(Dialect.REDIS, false, ROLLING_RESTART, SNAPSHOT_FAILS),
            writable(
                    Dialect.REDIS,
                    true,
                    ROLLING_RESTART,
                    SNAPSHOT_FAILS,
                    PROXY_KILLED_IN_AN_OUTAGE,
                    STAND_IN_KILLED_TOO),
            writable(Dialect.MEMCACHED, false, SERVERS_ADDED),
            writable(Dialect.MEMCACHED, true, SERVERS_ADDED, PROXY_KILLED_IN_AN_OUTAGE),
            new Setup(Dialect.REDIS, true, true, List.of(CLEAN_RESTART, KILL, PAUSE)));

    private static Setup writable(Dialect dialect, boolean ejects, Setup.Fault... more) {
        Stream<Setup.Fault> usual =
                Stream.of(CLEAN_RESTART, KILL, PAUSE, PROXY_STARTS_BEFORE_SERVERS, SERVER_RETURNS_WHILE_PROXY_IS_DEAD);
        return new Setup(
                dialect, ejects, false, Stream.concat(usual, Stream.of(more)).toList());
    }

    // The trials mostly wait for time-outs, so they run side by side.
    @TestFactory
    List<DynamicTest> ringwayKeepsAllThatTwemproxyKeeps(@TempDir Path folder) {
        List<DynamicTest> tests = new ArrayList<>();
        for (Setup setup : SETUPS) {
            Trial trial = new Trial(setup, SEED, folder.resolve("trial-" + tests.size()));
            CompletableFuture<Void> run = CompletableFuture.runAsync(trial::run, task -> new Thread(task).start());
            tests.add(DynamicTest.dynamicTest(setup.toString(), run::join));
        }
        return tests;
    }
}
