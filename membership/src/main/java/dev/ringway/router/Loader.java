package dev.ringway.router;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Reads through a cache, and collapses this process's concurrent misses on one key into one load. Thread-safe. It keeps
 * nothing once a load has ended, and loads of different keys never wait for each other.
 */
public final class Loader<K, V> {
    private final Cache<K, V> cache;
    private final Function<? super K, ? extends V> source;
    private final ConcurrentHashMap<K, Flight> flights = new ConcurrentHashMap<>();

    /** Where values are kept, such as on the server that a {@link Router} names. Thread-safe. */
    public interface Cache<K, V> {
        Optional<V> get(K key);

        void put(K key, V value);

        void delete(K key);
    }

    private final class Flight {
        final Thread pilot = Thread.currentThread();
        final CompletableFuture<V> result = new CompletableFuture<>();
        boolean outdated;
    }

    /** Keys need {@code equals}. The source runs on the first caller's thread, and never returns null. */
    public Loader(Cache<K, V> cache, Function<? super K, ? extends V> source) {
        this.cache = cache;
        this.source = source;
    }

    /** Returns the cached value or loads it. All who wait for a load get its exception, and the next call tries anew. */
    public V get(K key) {
        return cache.get(key).orElseGet(() -> {
            Flight mine = new Flight();
            Flight other = flights.putIfAbsent(key, mine);
            return other == null ? fly(key, mine) : join(other);
        });
    }

    private V fly(K key, Flight flight) {
        try {
            // Another flight may have come and gone since the miss.
            V value = cache.get(key).orElseGet(() -> load(key, flight));
            flight.result.complete(value);
            return value;
        } catch (Throwable failure) {
            flight.result.completeExceptionally(failure);
            throw failure;
        } finally {
            flights.remove(key, flight);
        }
    }

    private V load(K key, Flight flight) {
        V value = Objects.requireNonNull(source.apply(key), "the source returned null");
        synchronized (flight) {
            if (!flight.outdated) {
                cache.put(key, value);
            }
        }
        return value;
    }

    private V join(Flight flight) {
        if (flight.pilot.equals(Thread.currentThread())) {
            throw new IllegalStateException("the load of a key asked for that same key");
        }
        try {
            return flight.result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Call this after writing to the source. No later {@link #get} in this process returns what was loaded before. */
    public void invalidate(K key) {
        ground(key);
        cache.delete(key);
        ground(key); // One that began meanwhile may have read the old value from the cache.
    }

    private void ground(K key) {
        Flight flight = flights.get(key);
        if (flight != null) {
            synchronized (flight) {
                flight.outdated = true;
            }
            flights.remove(key, flight);
        }
    }
}
