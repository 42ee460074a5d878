package dev.ringway.proxy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.membership.home.Home;
import dev.ringway.net.frontend.MemoryBudget;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.config.ProxyConfig;
import dev.ringway.proxy.server.Surroundings;
import dev.ringway.proxy.stats.Endpoints;
import dev.ringway.proxy.stats.PoolView;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running cache proxy. Thread-safe. */
public final class Proxy implements AutoCloseable {
    /**
     * What is not in the config file.
     *
     * @param statistics where twemproxy's statistics are served
     * @param http where metrics, health and readiness are served
     * @param homes opens the home of a map
     * @param waitsForPorts whether, at the start, to keep trying a port that another process has
     */
    public record Options(
            int threads,
            @Nullable Address statistics,
            @Nullable Address http,
            Function<String, Home> homes,
            BooleanSupplier waitsForPorts) {}

    private static final Logger LOG = LoggerFactory.getLogger(Proxy.class);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);
    private static final Duration BETWEEN_BINDS = Duration.ofMillis(5);

    private final ProxyConfig.Source source;
    private final Options options;
    private final Surroundings surroundings;
    private final ConfigWatch watch;
    private final MemoryBudget budget = new MemoryBudget(Runtime.getRuntime().maxMemory() / 8);
    private final Endpoints endpoints = new Endpoints(this::views);
    private volatile List<Pool> pools = List.of();
    private volatile Optional<String> phase = Optional.of("starting");
    private List<String> notes = List.of();
    private TextFile lastRead;

    private Proxy(ProxyConfig.Source source, Options options, TextFile text) {
        lastRead = text;
        this.source = source;
        this.options = options;
        surroundings = new Surroundings(options.threads());
        watch = new ConfigWatch(source.file(), surroundings, this::reloadIfChanged, () -> pools.forEach(Pool::resume));
    }

    /**
     * Returns once every pool listens.
     *
     * @throws InputException if the config is bad
     * @throws IOException if a port cannot be had
     */
    public static Proxy start(ProxyConfig.Source source, Options options) throws IOException {
        TextFile text = TextFile.read(source.file());
        ProxyConfig config = source.parse(text);
        Proxy proxy = new Proxy(source, options, text);
        try {
            proxy.open(config);
        } catch (IOException | RuntimeException e) {
            proxy.close();
            throw e;
        }
        proxy.watch.start();
        return proxy;
    }

    private synchronized void open(ProxyConfig config) throws IOException {
        Address http = options.http();
        if (http != null) {
            endpoints.serveHttp(http, this::obstacle);
        }
        boolean waits = options.waitsForPorts().getAsBoolean();
        if (!waits) {
            serveStatistics();
        }
        take(config);
        if (waits) {
            serveStatistics();
        }
        phase = Optional.empty();
    }

    private void serveStatistics() throws IOException {
        Address address = options.statistics();
        if (address != null) {
            bind(() -> endpoints.serveStatistics(address));
        }
    }

    private interface Binding {
        void open() throws IOException;
    }

    private void bind(Binding binding) throws IOException {
        for (boolean first = true; ; first = false) {
            try {
                binding.open();
                return;
            } catch (IOException e) {
                boolean taken = String.valueOf(e.getMessage()).contains(Listener.IN_USE);
                if (!taken || phase.isEmpty() || !options.waitsForPorts().getAsBoolean()) {
                    throw e;
                }
                if (first) {
                    LOG.info("ready, and waiting for the port: {}", e.getMessage());
                }
                LockSupport.parkNanos(BETWEEN_BINDS.toNanos());
            }
        }
    }

    /** Reads the config file and its TLS files again. Returns why it was refused, in which case nothing has changed. */
    public Optional<String> reload() {
        return reload(() -> TextFile.read(source.file()));
    }

    private synchronized void reloadIfChanged(TextFile text) {
        if (!text.equals(lastRead)) {
            reload(() -> text);
        }
    }

    private synchronized Optional<String> reload(Supplier<TextFile> text) {
        if (phase.isPresent()) {
            return phase;
        }
        try {
            lastRead = text.get();
            take(source.parse(lastRead));
            LOG.info("{}: read again", source.file());
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            LOG.error("{}. The earlier config stays in use", e.getMessage());
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void take(ProxyConfig config) throws IOException {
        List<PoolConfig> added = new ArrayList<>();
        List<Pool> kept = new ArrayList<>();
        List<Runnable> edits = new ArrayList<>();
        for (PoolConfig next : config.pools()) {
            // By its address first, so that it can be renamed.
            Pool pool = running(each -> each.listening().address(), next)
                    .or(() -> running(PoolConfig::name, next))
                    .orElse(null);
            if (pool == null) {
                added.add(next);
                continue;
            }
            pool.objection(next).ifPresent(objection -> {
                throw new InputException(source.file().toString(), next.name() + " cannot change: " + objection);
            });
            kept.add(pool);
            edits.add(() -> pool.reconfigure(next));
        }
        config.notes().stream().filter(note -> !notes.contains(note)).forEach(LOG::info);
        kept.addAll(startAll(added));
        edits.forEach(Runnable::run);
        List<Pool> removed = pools.stream().filter(pool -> !kept.contains(pool)).toList();
        pools = List.copyOf(kept);
        notes = config.notes();
        stopAll(removed);
    }

    private Optional<Pool> running(Function<PoolConfig, Object> property, PoolConfig like) {
        return pools.stream()
                .filter(pool -> property.apply(pool.config()).equals(property.apply(like)))
                .findFirst();
    }

    // Pools without cache: true go first, so that their databases are known before any cache deletes a key.
    private List<Pool> startAll(List<PoolConfig> configs) throws IOException {
        List<Pool> started = new ArrayList<>();
        try {
            for (boolean cache : List.of(false, true)) {
                configs.stream()
                        .filter(config -> config.cache() == cache)
                        .forEach(config ->
                                started.add(new Pool(config, surroundings, budget, options.homes(), watch::isBehind)));
                CompletableFuture.allOf(started.stream().map(Pool::probed).toArray(CompletableFuture<?>[]::new))
                        .join();
            }
            for (Pool pool : started) {
                bind(pool::listen);
            }
            return started;
        } catch (IOException | RuntimeException e) {
            stopAll(started);
            throw e;
        }
    }

    private static void stopAll(List<Pool> pools) {
        long started = System.nanoTime();
        pools.forEach(Pool::beginToStop);
        pools.forEach(pool -> pool.stop(TIME_TO_STOP.minusNanos(System.nanoTime() - started)));
    }

    private List<PoolView> views() {
        return pools.stream().map(Pool::view).toList();
    }

    private Optional<String> obstacle() {
        return phase.or(
                () -> pools.stream().flatMap(pool -> pool.obstacle().stream()).findFirst());
    }

    /** Stops listening, answers the requests that have begun for up to ten seconds, and ends. */
    @Override
    public synchronized void close() {
        phase = Optional.of("stopping");
        stopAll(pools);
        pools = List.of();
        endpoints.close();
        surroundings.close();
    }
}
