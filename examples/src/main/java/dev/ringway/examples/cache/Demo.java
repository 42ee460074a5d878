package dev.ringway.examples.cache;

import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Loader;
import dev.ringway.router.Router;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** {@code Demo HOST:PORT…} has 1,000 threads read one key that is not cached, and counts the loads. */
public final class Demo {
    public static final int READERS = 1_000;

    private Demo() {}

    public static void main(String[] servers) throws IOException, InterruptedException {
        if (servers.length == 0 || !Stream.of(servers).allMatch(server -> server.matches(".+:\\d{1,5}"))) {
            System.err.println("name one or more Redis servers, such as 127.0.0.1:6379");
            System.exit(2);
        }
        try (Home home = Home.open(
                Files.createTempDirectory("ringway-cache").resolve("map.json").toString())) {
            new Cluster(home).init(Placements.ring(Topology.named(servers)));
            try (Router router = Router.follow(home);
                    RedisCache cache = new RedisCache(router, Duration.ofMinutes(1))) {
                AtomicInteger loads = new AtomicInteger();
                Loader<String, String> loader = new Loader<>(cache, key -> {
                    LockSupport.parkNanos(Duration.ofMillis(500).toNanos()); // A slow query.
                    return "load " + loads.incrementAndGet();
                });
                String key = "ringway-example:" + UUID.randomUUID();
                Set<String> values = readTogether(loader, key);
                System.out.printf(
                        "%d readers got %s. Loads: %d. It is cached on %s.%n",
                        READERS, values, loads.get(), router.owner(key));
            }
        } catch (ExecutionException | PlacementException e) {
            System.err.println((e.getCause() == null ? e : e.getCause()).getMessage());
            System.exit(1);
        }
    }

    /** Returns the distinct values that the readers got. */
    public static Set<String> readTogether(Loader<String, String> loader, String key)
            throws InterruptedException, ExecutionException {
        CyclicBarrier start = new CyclicBarrier(READERS);
        Callable<String> reader = () -> {
            start.await();
            return loader.get(key);
        };
        ExecutorService threads = Executors.newFixedThreadPool(READERS);
        try {
            Set<String> values = new HashSet<>();
            for (Future<String> value : threads.invokeAll(Collections.nCopies(READERS, reader))) {
                values.add(value.get());
            }
            return values;
        } finally {
            threads.shutdownNow();
        }
    }
}
