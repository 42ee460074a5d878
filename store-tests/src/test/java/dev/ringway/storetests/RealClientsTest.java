package dev.ringway.storetests;

import static dev.ringway.storetests.SharedCluster.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Installs;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.session.data.redis.RedisSessionRepository;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** Each client at its defaults, as a plain client and as a cluster client. */
class RealClientsTest {
    private static final String HOST = "127.0.0.1";
    private static final int KEYS = 30;

    private final int port = STORE.port(1);
    private final String prefix = UUID.randomUUID() + ":";

    private static long forwarded() {
        return IntStream.rangeClosed(1, 3)
                .mapToLong(node -> STORE.info(node, "forwarded"))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jedis(boolean cluster) {
        long before = forwarded();
        try (UnifiedJedis jedis =
                cluster ? RedisClusterClient.create(new HostAndPort(HOST, port)) : RedisClient.create(HOST, port)) {
            for (int number = 0; number < KEYS; number++) {
                String key = prefix + number;
                assertThat(jedis.set(key, "1", SetParams.setParams().nx().px(600_000)))
                        .isEqualTo("OK");
                assertThat(jedis.incr(key)).isEqualTo(2);
                jedis.hset(key + "h", "f", "v");
                assertThat(jedis.hgetAll(key + "h")).isEqualTo(Map.of("f", "v"));
            }
        }
        assertThat(forwarded() > before).as("whether a node forwarded").isEqualTo(!cluster);
    }

    @Test
    void lettuce() {
        String address = "redis://" + HOST + ":" + port;
        try (var plain = io.lettuce.core.RedisClient.create(address);
                var cluster = io.lettuce.core.cluster.RedisClusterClient.create(address)) {
            exercise(plain.connect().sync(), prefix + "p");
            exercise(cluster.connect().sync(), prefix + "c");
        }
    }

    private static void exercise(RedisClusterCommands<String, String> lettuce, String prefix) {
        String[] keys =
                IntStream.range(0, KEYS).mapToObj(number -> prefix + number).toArray(String[]::new);
        for (String key : keys) {
            assertThat(lettuce.set(key, "1", SetArgs.Builder.nx().ex(600))).isEqualTo("OK");
            assertThat(lettuce.incrbyfloat(key, 0.5)).isEqualTo(1.5);
        }
        assertThat(lettuce.mget(keys)).allMatch(pair -> pair.getValue().equals("1.5"));
        assertThat(lettuce.keys(prefix + "*")).containsExactlyInAnyOrder(keys);
        assertThat(lettuce.del(keys)).isEqualTo(KEYS);
    }

    /** A cluster client asks every node and merges the answers, on connections that say just what a plain one does. */
    @Test
    void everyClientCountsAndListsEachKeyOnce() {
        countEachKeyOnce(STORE);
    }

    static void countEachKeyOnce(LocalCluster store) {
        int port = store.port(1);
        List<String> keys =
                IntStream.range(0, KEYS).mapToObj(number -> "once:" + number).toList();
        try (RespClient client = store.client(1)) {
            client.call("flushall");
            client.pipeline(keys.stream().map(key -> List.of("set", key, "1")).toList());
        }
        String address = "redis://" + HOST + ":" + port;
        try (var plain = io.lettuce.core.RedisClient.create(address);
                var cluster = io.lettuce.core.cluster.RedisClusterClient.create(address);
                UnifiedJedis jedis = RedisClusterClient.create(new HostAndPort(HOST, port))) {
            for (RedisClusterCommands<String, String> lettuce :
                    List.of(cluster.connect().sync(), plain.connect().sync())) {
                assertThat(lettuce.dbsize()).isEqualTo(KEYS);
                assertThat(lettuce.keys("*")).containsExactlyInAnyOrderElementsOf(keys);
                assertThat(ScanIterator.scan(lettuce).stream()).containsExactlyInAnyOrderElementsOf(keys);
            }
            assertThat(jedis.dbSize()).isEqualTo(KEYS);
        }
        assertThat(Program.run(store.folder(), python(), "-c", """
                import redis
                r = redis.RedisCluster(host='127.0.0.1', port=%d)
                print(r.dbsize(target_nodes=r.PRIMARIES), len(list(r.scan_iter())))
                """.formatted(port)))
                .isEqualTo("30 30\n");
        assertThat(Installs.runWithNodeClients("""
                const Io = require('ioredis'), redis = require('redis'), port = %d;
                (async () => {
                  const cluster = await redis.createCluster({rootNodes: [{url: 'redis://127.0.0.1:' + port}]}).connect();
                  const io = new Io.Cluster([{host: '127.0.0.1', port}]);
                  await io.ping();
                  const lists = await Promise.all(io.nodes('master').map(node => node.keys('*')));
                  console.log(await cluster.dbSize(), lists.flat().length);
                  process.exit(0);
                })();
                """.formatted(port))).isEqualTo("30 30\n");
        assertThat(Program.run(store.folder(), "redis-cli", "--cluster", "check", HOST + ":" + port))
                .contains(" 30 keys in ")
                .doesNotContain("WARNING");
    }

    private static String python() {
        return Installs.conda("redis-py=7").resolve("python").toString();
    }

    @Test
    void redisPy() {
        assertThat(Program.run(STORE.folder(), python(), "-c", """
                import redis
                for kind in (redis.Redis, redis.RedisCluster):
                    for protocol in (2, 3):
                        r = kind(host='127.0.0.1', port=%d, protocol=protocol)
                        keys = ['%s' + kind.__name__ + str(protocol) + str(n) for n in range(30)]
                        pipe = r.pipeline(transaction=False)
                        for key in keys:
                            pipe.set(key, 1, ex=600).incr(key)
                        assert pipe.execute() == [True, 2] * 30
                        assert set(r.scan_iter(keys[0][:-1] + '*', count=1000)) == {key.encode() for key in keys}
                        with r.pipeline(transaction=True) as pipe:
                            pipe.watch(keys[0])
                            pipe.multi()
                            assert pipe.incr(keys[0]).get(keys[0]).execute() == [3, b'3']
                        print(r.delete(*keys))
                """.formatted(port, prefix)))
                .isEqualTo("30\n".repeat(4));
    }

    @Test
    void ioredisAndNodeRedis() {
        assertThat(Installs.runWithNodeClients("""
                const Io = require('ioredis'), redis = require('redis'), port = %d, url = 'redis://127.0.0.1:' + port;
                (async () => {
                  const clients = [new Io(port, '127.0.0.1'), new Io.Cluster([{host: '127.0.0.1', port}]),
                    await redis.createClient({url}).connect(), await redis.createCluster({rootNodes: [{url}]}).connect()];
                  for (const [index, client] of clients.entries()) {
                    const keys = Array.from({length: 30}, (_, n) => '%s' + index + ':' + n);
                    await Promise.all(keys.map(key => client.set(key, '1')));
                    const counts = await Promise.all(keys.map(key => client.incr(key)));
                    const both = await client.multi().incr(keys[0]).get(keys[0]).exec();
                    console.log(counts.reduce((a, b) => a + b), both.flat().filter(Boolean).join());
                  }
                  process.exit(0);
                })();
                """.formatted(port, prefix))).isEqualTo("60 3,3\n".repeat(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-q", "--cluster"})
    void redisBenchmark(String mode) {
        String output = Program.run(
                STORE.folder(),
                ("redis-benchmark -q -n 600 -c 6 -r 100 -t set,get,incr,hset -p " + port + " " + mode).split(" "));
        assertThat(output).containsPattern("HSET: [\\d.]+ requests per second").doesNotContain("rror", "WARNING");
    }

    @Test
    void redisCliChecksTheCluster() {
        assertThat(Program.run(STORE.folder(), "redis-cli", "-c", "-p", "" + port, "incr", prefix))
                .isEqualTo("1\n");
        assertThat(Program.run(STORE.folder(), "redis-cli", "--cluster", "check", HOST + ":" + port))
                .contains("All 16384 slots covered");
    }

    private LettuceConnectionFactory spring(boolean cluster) {
        LettuceConnectionFactory factory = cluster
                ? new LettuceConnectionFactory(new RedisClusterConfiguration(Set.of(HOST + ":" + port)))
                : new LettuceConnectionFactory(HOST, port);
        factory.start();
        return factory;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springCache(boolean cluster) {
        LettuceConnectionFactory factory = spring(cluster);
        try {
            Cache cache = RedisCacheManager.builder(factory)
                    .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofMinutes(10)))
                    .build()
                    .getCache(prefix);
            IntStream.range(0, KEYS)
                    .forEach(key -> assertThat(cache.putIfAbsent(key, "first")).isNull());
            assertThat(cache.get(7, () -> "second")).isEqualTo("first");
            cache.evictIfPresent(7);
            assertThat(cache.get(7, () -> "second")).isEqualTo("second");
            assertThat(cache.invalidate()).isTrue();
            IntStream.range(0, KEYS).forEach(key -> assertThat(cache.get(key)).isNull());
        } finally {
            factory.destroy();
        }
    }

    @Test
    void springSessionChangesItsIdAtLogin() {
        LettuceConnectionFactory factory = spring(true);
        try {
            RedisTemplate<String, Object> template = new RedisTemplate<>();
            template.setConnectionFactory(factory);
            template.setKeySerializer(RedisSerializer.string());
            template.setHashKeySerializer(RedisSerializer.string());
            template.afterPropertiesSet();
            logIn(new RedisSessionRepository(template));
        } finally {
            factory.destroy();
        }
    }

    private static <S extends Session> void logIn(SessionRepository<S> sessions) {
        S session = sessions.createSession();
        session.setAttribute("basket", "3 apples");
        sessions.save(session);
        String before = session.getId();
        String after = session.changeSessionId();
        sessions.save(session);
        assertThat(sessions.findById(before)).isNull();
        assertThat(sessions.findById(after).<String>getAttribute("basket")).isEqualTo("3 apples");
        sessions.deleteById(after);
        assertThat(sessions.findById(after)).isNull();
    }
}
