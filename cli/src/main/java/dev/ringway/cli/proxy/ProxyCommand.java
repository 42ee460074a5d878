package dev.ringway.cli.proxy;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.net.transport.Address;
import dev.ringway.proxy.Proxy;
import dev.ringway.proxy.config.ProxyConfig;
import dev.ringway.proxy.stats.Statistic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ringway proxy}. Its short flags and their long forms are twemproxy's. */
@Command(
        description = "Runs a proxy in front of Redis, Valkey or memcached servers, from twemproxy's config.",
        sortOptions = false,
        footer = {"", "It follows changes to the config file. SIGHUP reads it at once, and SIGTERM stops gracefully."})
public final class ProxyCommand implements Runnable {
    private static final int USUAL_STATISTICS_PORT = 22_222;
    private static final int MOST_DEFAULT_THREADS = 8;
    private static final int MOST_THREADS = 256;

    @Option(
            names = {"-c", "--conf-file"},
            paramLabel = "FILE",
            description = "The pools. Default: /etc/nutcracker/nutcracker.yml")
    Path file = Path.of("/etc/nutcracker/nutcracker.yml");

    @Option(
            names = {"-t", "--test-conf"},
            description = "Check the config, and end.")
    boolean test;

    @Option(
            names = {"-D", "--describe-stats"},
            description = "Explain the statistics, and end.")
    boolean describe;

    @Option(
            names = {"-V", "--version"},
            description = "Show the version, and end.")
    boolean version;

    @Option(names = "--map", paramLabel = "WHERE", description = "Take the servers from a map. " + Homes.WHERE)
    @Nullable
    String map;

    @Option(names = "--pool", paramLabel = "NAME", description = "The pool that follows the map, if there are several.")
    @Nullable
    String pool;

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics, /health, /ready, /stats and /hot-keys, on loopback unless a host is given.")
    @Nullable
    String http;

    @Option(
            names = {"-s", "--stats-port"},
            paramLabel = "PORT",
            description = "Serve twemproxy's statistics here, or 0 for nowhere. Default: 22222")
    int statisticsPort = USUAL_STATISTICS_PORT;

    @Option(
            names = {"-a", "--stats-addr"},
            paramLabel = "HOST",
            description = "Their address. Default: 127.0.0.1")
    @Nullable
    String statisticsHost;

    @Option(
            names = "--wait-for-ports",
            description = "Get ready, and take the ports as soon as the process that has them ends.")
    boolean waitsForPorts;

    @Option(names = "--threads", paramLabel = "N", description = "Default: half the cores, up to 8.")
    int threads =
            Math.max(1, Math.min(MOST_DEFAULT_THREADS, Runtime.getRuntime().availableProcessors() / 2));

    @Option(
            names = {"-i", "--stats-interval"},
            paramLabel = "MS",
            description = "Not used: statistics are always current.")
    @Nullable
    Integer interval;

    @Option(
            names = {"-m", "--mbuf-size"},
            paramLabel = "BYTES",
            description = "Not used: buffers size themselves.")
    @Nullable
    Integer bufferSize;

    @Mixin
    Daemon daemon = new Daemon();

    @Mixin
    Homes homes = new Homes();

    @Spec
    @Nullable
    CommandSpec spec;

    private final Console console;
    private final CompletableFuture<Boolean> stop = new CompletableFuture<>();

    public ProxyCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        if (pool != null && map == null) {
            throw CommandFailure.badInput("--pool needs --map");
        }
        if (threads < 1 || threads > MOST_THREADS) {
            throw CommandFailure.badInput("--threads must be from 1 to " + MOST_THREADS);
        }
        ProxyConfig.Source source = new ProxyConfig.Source(file, map, pool);
        Proxy.Options options = new Proxy.Options(
                threads,
                statisticsPort == 0 ? null : address("--stats-port", statisticsHost, "" + statisticsPort),
                http == null ? null : address("--http", null, http),
                homes::open,
                () -> waitsForPorts && !stop.isDone());
        if (version && spec != null) {
            console.print(spec.root().version()[0] + "\n");
        } else if (describe) {
            console.print(Statistic.describeAll());
        } else if (test) {
            source.read().notes().forEach(note -> console.say("ringway: " + note));
            console.say("ringway: configuration file '" + file + "' syntax is ok");
        } else if (daemon.mustDetach() && spec != null) {
            daemon.detach(spec.commandLine().getParseResult().originalArgs());
        } else {
            serve(source, options);
        }
    }

    private static Address address(String flag, @Nullable String host, String text) {
        try {
            return Address.parse(text.contains(":") ? text : (host == null ? "127.0.0.1" : host) + ":" + text);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.badInput(flag + ": " + e.getMessage());
        }
    }

    private void serve(ProxyConfig.Source source, Proxy.Options options) {
        daemon.openLog();
        CompletableFuture<Proxy> running = new CompletableFuture<>();
        Signals.on("TERM", () -> stop.complete(true));
        Signals.on("INT", () -> stop.complete(true));
        Signals.on("HUP", () -> {
            daemon.openLog();
            running.join().reload();
        });
        try (Proxy proxy = Homes.reporting(() -> start(source, options))) {
            running.complete(proxy);
            noteDifferences();
            daemon.announce();
            stop.join();
        } finally {
            daemon.withdraw();
        }
    }

    private static Proxy start(ProxyConfig.Source source, Proxy.Options options) {
        try {
            return Proxy.start(source, options);
        } catch (IOException e) {
            throw CommandFailure.failed(String.valueOf(e.getMessage()));
        }
    }

    private void noteDifferences() {
        if (statisticsHost == null && statisticsPort != 0) {
            daemon.log("statistics are on 127.0.0.1:" + statisticsPort + "; -a 0.0.0.0 opens them to other machines");
        }
        if (interval != null) {
            daemon.log("--stats-interval is not used: statistics are always current");
        }
        if (bufferSize != null) {
            daemon.log("--mbuf-size is not used: buffers size themselves");
        }
    }
}
