package dev.ringway.examples.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Change;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Loader;
import dev.ringway.router.Router;
import dev.ringway.testing.Await;
import dev.ringway.testing.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisCacheTest {
    @Test
    void aThousandMissesMakeOneLoadAndANewServerReloadsOnlyItsKeys(@TempDir Path folder) throws Exception {
        try (Server a = Server.redis();
                Server b = Server.redis();
                Server c = Server.redis();
                Home home = Home.open(folder.resolve("map.json").toString())) {
            new Cluster(home).init(Placements.ring(Topology.named(a.address(), b.address())));
            try (Router router = Router.follow(home);
                    RedisCache redis = new RedisCache(router, Duration.ofHours(1))) {
                AtomicInteger misses = new AtomicInteger();
                AtomicInteger loads = new AtomicInteger();
                Loader<String, String> loader = new Loader<>(countingMisses(redis, misses), key -> {
                    // The one that loads looks twice.
                    Await.until("every reader has missed", () -> misses.get() > Demo.READERS);
                    return key + " " + loads.incrementAndGet();
                });
                assertThat(Demo.readTogether(loader, "hot")).containsExactly("hot 1");
                assertThat(loads).hasValue(1);

                List<String> keys =
                        IntStream.range(0, 300).mapToObj(i -> "key:" + i).toList();
                keys.forEach(loader::get);
                new Cluster(home).change(new Change.Add(Node.of(c.address())));
                Await.until("the router follows", () -> router.epoch() == 2);
                loads.set(0);
                keys.forEach(loader::get);
                assertThat(keys.stream().filter(key -> router.previousOwner(key).isPresent()))
                        .hasSize(loads.get())
                        .isNotEmpty()
                        .allMatch(key -> router.owner(key).address().equals(c.address()));
            }
        }
    }

    private static Loader.Cache<String, String> countingMisses(RedisCache redis, AtomicInteger misses) {
        return new Loader.Cache<>() {
            @Override
            public Optional<String> get(String key) {
                Optional<String> value = redis.get(key);
                misses.addAndGet(value.isEmpty() ? 1 : 0);
                return value;
            }

            @Override
            public void put(String key, String value) {
                redis.put(key, value);
            }

            @Override
            public void delete(String key) {
                redis.delete(key);
            }
        };
    }
}
