package dev.ringway.examples.cache;

import dev.ringway.router.Loader;
import dev.ringway.router.Router;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/**
 * Keeps each value on the Redis server that the live map names. A value can be as old as its lifetime: a server that
 * gets a key back may still hold an earlier one. {@code ringway proxy} is for caches that must never be stale.
 */
public final class RedisCache implements Loader.Cache<String, String>, AutoCloseable {
    private final Router router;
    private final Duration lifetime;
    private final Map<String, RedisClient> clients = new ConcurrentHashMap<>();

    public RedisCache(Router router, Duration lifetime) {
        this.router = router;
        this.lifetime = lifetime;
    }

    private RedisClient serverOf(String key) {
        return clients.computeIfAbsent(
                router.owner(key).address(), address -> RedisClient.create(HostAndPort.from(address)));
    }

    @Override
    public Optional<String> get(String key) {
        return Optional.ofNullable(serverOf(key).get(key));
    }

    @Override
    public void put(String key, String value) {
        serverOf(key).set(key, value, SetParams.setParams().px(lifetime.toMillis()));
    }

    @Override
    public void delete(String key) {
        serverOf(key).del(key);
    }

    @Override
    public void close() {
        clients.values().forEach(RedisClient::close);
    }
}
