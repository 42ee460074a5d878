package dev.ringway.membership.home;

import dev.ringway.formats.InputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Where one cluster's map is agreed, and where its processes register. A home keeps bytes; {@code Cluster} and {@code
 * Follower} give them meaning. Thread-safe. A call that fails throws a {@link HomeException}, within seconds.
 */
public interface Home extends AutoCloseable {
    /** Opens a home that needs no TLS and no password. */
    static Home open(String where) {
        return open(where, Access.DEFAULT);
    }

    /**
     * Opens a home, without waiting for it to answer.
     *
     * @param where a path, {@code zk://host:2181/ringway} or {@code etcd://host:2379/ringway}; the last two take several
     *     servers joined by commas, and need their artifact on the class path
     * @throws InputException if it is none of these
     */
    static Home open(String where, Access access) {
        if (!where.contains("://")) {
            try {
                return new FileHome(Path.of(where));
            } catch (InvalidPathException e) {
                throw new InputException(where, e.getReason());
            }
        }
        HomeAddress address = HomeAddress.parse(where);
        for (Provider provider : ServiceLoader.load(Provider.class, Home.class.getClassLoader())) {
            if (provider.scheme().equals(address.scheme())) {
                return provider.open(address, access);
            }
        }
        throw new InputException(where, "this needs " + address.artifact() + " on the class path");
    }

    /** Returns its place, for messages. It holds no secret. */
    String where();

    /** Returns the size of the largest map that a change may make. A few kilobytes more can be stored. */
    int capacity();

    /** Returns the map as of some moment during the call, unless there is none yet. */
    Optional<byte[]> read();

    /** Reads the map and then the registrations, unless there is no map yet. */
    Optional<Snapshot> snapshot();

    /** Reads the registrations alone, which may have outlasted the map. */
    default Map<String, byte[]> registrations() {
        return snapshot().map(Snapshot::registrations).orElse(Map.of());
    }

    /** Stores the first map, and returns false if there is one already. */
    boolean create(byte[] map);

    /**
     * Runs {@code hint} soon after the map may have changed, through any outage, until the result is closed. It may run
     * for nothing, and once for several changes. It must not block, and what it throws is logged.
     */
    Watch watch(Runnable hint);

    /**
     * Registers this process under a key of letters, digits and dashes, unless a live process has that key. A {@link
     * Snapshot} that lacks the key cannot commit afterwards.
     */
    Optional<Seat> register(String key, byte[] registration);

    /** Returns whether this is a copy beside which nothing can register, and so one at which no change is made. */
    default boolean isReadOnlyCopy() {
        return false;
    }

    /** Returns whether whoever can reach the home's servers may change the map, which must exist. */
    default boolean isOpenToAll() {
        return false;
    }

    /** Changes who may use a map in ZooKeeper, and returns who then may, in words. It is safe to repeat. */
    default List<String> grant(Grant grant) {
        throw HomeException.refused(
                where(),
                "only ZooKeeper keeps access with the map; etcd has its own users and roles, and a file has its mode",
                null);
    }

    /** Returns how long a registration outlasts its last renewal; empty if it lasts exactly as long as its process. */
    Optional<Duration> lease();

    @Override
    void close();

    /**
     * What a change is decided on.
     *
     * @param registrations of the live processes, by key
     */
    @SuppressWarnings("ArrayRecordComponent") // Passed on once, and never compared.
    record Snapshot(byte[] map, Map<String, byte[]> registrations, Commit commit) {}

    /** The compare-and-set that belongs to one snapshot. */
    interface Commit {
        /**
         * Stores the next map, and returns false if the map has changed or a process has registered since the snapshot.
         * If it throws, the map may have been stored all the same.
         */
        boolean replace(byte[] next);
    }

    /** One process's registration. */
    interface Seat extends AutoCloseable {
        /** Replaces its content, and returns false if it has expired. */
        boolean publish(byte[] registration);

        /** Has it last a whole lease from the start of this call, and returns false if it has expired. */
        boolean renew();

        /** Withdraws it, or leaves it to expire if the home cannot be reached. */
        @Override
        void close();
    }

    /** A watch, which closing ends. */
    interface Watch extends AutoCloseable {
        @Override
        void close();
    }

    /** Opens one kind of home. {@link ServiceLoader} finds it, so it must load its client only when it is used. */
    interface Provider {
        String scheme();

        Home open(HomeAddress address, Access access);
    }
}
