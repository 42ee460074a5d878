package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Installs;
import dev.ringway.testing.Program;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import net.spy.memcached.CASResponse;
import net.spy.memcached.MemcachedClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.RedisClient;

/** Real clients, told nothing but the address. */
class ClientsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private int port(Protocol protocol) {
        return rig.proxy(protocol.setting() + Rig.list(rig.servers(3, protocol::server))).port;
    }

    @Test
    void jedis() {
        RedisClient jedis = rig.own(RedisClient.create("127.0.0.1", port(Protocol.REDIS)));
        jedis.mset("alpha", "1", "beta", "2", "gamma", "3");
        assertThat(jedis.mget("gamma", "none", "alpha")).containsExactly("3", null, "1");
        jedis.hset("hash", Map.of("a", "1"));
        assertThat(jedis.hgetAll("hash")).isEqualTo(Map.of("a", "1"));
        try (AbstractTransaction transaction = jedis.multi()) {
            transaction.incr("alpha");
            transaction.incr("beta");
            assertThat(transaction.exec()).containsExactly(2L, 3L);
        }
        try (AbstractPipeline pipeline = jedis.pipelined()) {
            Rig.keys(5000).forEach(key -> pipeline.set(key, "v"));
        }
        assertThat(jedis.keys("key:*")).hasSize(5000);
    }

    @Test
    void lettuce() {
        RedisCommands<String, String> lettuce = rig.own(
                        io.lettuce.core.RedisClient.create("redis://127.0.0.1:" + port(Protocol.REDIS)))
                .connect()
                .sync();
        lettuce.mset(Map.of("alpha", "1", "beta", "2"));
        assertThat(lettuce.mget("beta", "none")).containsExactly(KeyValue.just("beta", "2"), KeyValue.empty("none"));
        lettuce.zadd("scores", 1.5, "a");
        assertThat(lettuce.zscore("scores", "a")).isEqualTo(1.5);
        String sha = lettuce.scriptLoad("return redis.call('incr', KEYS[1])");
        assertThat(lettuce.<Long>evalsha(sha, ScriptOutputType.INTEGER, "beta")).isEqualTo(3);
        lettuce.watch("alpha");
        lettuce.multi();
        lettuce.incr("alpha");
        assertThat(lettuce.exec().<Long>get(0)).isEqualTo(2);
    }

    @Test
    void springCache() {
        LettuceConnectionFactory connections = new LettuceConnectionFactory("127.0.0.1", port(Protocol.REDIS));
        connections.start();
        rig.own(connections::destroy);
        Cache cache = RedisCacheManager.builder(connections)
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)))
                .build()
                .getCache("users");
        List<String> keys = Rig.keys(30);
        keys.forEach(key -> assertThat(cache.get(key, () -> "loaded " + key)).isEqualTo("loaded " + key));
        assertThat(cache.putIfAbsent(keys.get(0), "other").get()).isEqualTo("loaded " + keys.get(0));
        assertThat(cache.evictIfPresent(keys.get(1))).isTrue();
        cache.clear();
        Await.until("it is clear", () -> keys.stream().allMatch(key -> cache.get(key) == null));
    }

    @Test
    void redisPy() {
        assertThat(python("""
                import redis
                r = redis.Redis('127.0.0.1', PORT, decode_responses=True)
                print(r.pipeline().mset({'alpha': 1, 'beta': 2, 'gamma': 3}).expire('alpha', 900).incr('beta').execute())
                print(r.mget('alpha', 'none', 'beta'), sorted(r.scan_iter()), r.info()['loading'])
                with r.lock('lock', timeout=900):
                    print(r.exists('lock'))
                print(r.delete('alpha', 'beta', 'lock'))
                """, port(Protocol.REDIS))).isEqualTo("""
                [True, True, 3]
                ['1', None, '3'] ['alpha', 'beta', 'gamma'] 0
                1
                2
                """);
    }

    @Test
    void ioredisAndNodeRedis() {
        assertThat(Installs.runWithNodeClients("""
                (async () => {
                  const show = value => console.log(JSON.stringify(value));
                  const io = new (require('ioredis'))(PORT, '127.0.0.1');
                  await io.mset('alpha', 1, 'beta', 2);
                  await io.hset('hash', {a: 1});
                  show([await io.mget('beta', 'none'), await io.hgetall('hash')]);
                  show(await io.multi().incr('alpha').incr('beta').exec());
                  await io.quit();
                  const node = await require('redis').createClient({url: 'redis://127.0.0.1:PORT'}).connect();
                  show([await node.mGet(['beta', 'none']), await node.hGetAll('hash')]);
                  const keys = [];
                  for await (const page of node.scanIterator()) keys.push(...page);
                  show([keys.sort(), await node.multi().incr('alpha').del('beta').exec()]);
                  await node.close();
                })();
                """.replace("PORT", "" + port(Protocol.REDIS))))
                .isEqualTo("""
                [["2",null],{"a":"1"}]
                [[null,2],[null,3]]
                [["3",null],{"a":"1"}]
                [["alpha","beta","hash"],[3,1]]
                """);
    }

    @Test
    void spymemcached() throws Exception {
        MemcachedClient spy =
                new MemcachedClient(new InetSocketAddress(InetAddress.getLoopbackAddress(), port(Protocol.MEMCACHED)));
        rig.own(spy::shutdown);
        for (String key : Rig.keys(20)) {
            assertThat(spy.set(key, 900, List.of(key)).get(1, TimeUnit.MINUTES)).isTrue();
        }
        assertThat(spy.getBulk(Rig.keys(30))).hasSize(20).containsEntry("key:0", List.of("key:0"));
        long version = spy.gets("key:0").getCas();
        assertThat(List.of(spy.cas("key:0", version, "a"), spy.cas("key:0", version, "b")))
                .containsExactly(CASResponse.OK, CASResponse.EXISTS);
        assertThat(spy.incr("counter", 1, 5)).isEqualTo(5);
        assertThat(spy.getVersions()).hasSize(1);
    }

    @Test
    void pymemcache() {
        assertThat(python("""
                from pymemcache.client.base import Client
                c = Client(('127.0.0.1', PORT))
                c.set_many({'alpha': 1, 'beta': 2, 'gamma': 3})
                c.delete('gamma')
                print(c.get_many(['beta', 'gamma', 'alpha']), c.incr('alpha', 4), c.stats()[b'curr_connections'])
                c.flush_all()
                print(c.get('alpha'))
                """, port(Protocol.MEMCACHED))).isEqualTo("{'beta': b'2', 'alpha': b'1'} 5 1\nNone\n");
    }

    private String python(String script, int port) {
        return Program.run(rig.folder(), "/usr/bin/python3", "-c", script.replace("PORT", "" + port));
    }
}
