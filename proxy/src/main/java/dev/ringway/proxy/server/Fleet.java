package dev.ringway.proxy.server;

import dev.ringway.net.transport.Address;
import dev.ringway.proxy.config.PoolConfig;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The servers of one pool, by address, and what they have in common. Thread-safe. */
public final class Fleet implements AutoCloseable {
    private static final int MOST_BYTES_PER_LIST = 16 << 20;
    private static final int MOST_BYTES_OF_ALL_LISTS = 128 << 20;

    private final Surroundings surroundings;
    private final Dialect dialect;
    private final Map<Address, Server> servers = new HashMap<>();
    private volatile int size = 1;
    private volatile PoolConfig config;
    private volatile BiPredicate<Server, byte[]> holds = (server, key) -> false;

    public Fleet(Surroundings surroundings, Dialect dialect, PoolConfig config) {
        this.surroundings = surroundings;
        this.dialect = dialect;
        this.config = config;
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    public Dialect dialect() {
        return dialect;
    }

    public PoolConfig config() {
        return config;
    }

    public void setConfig(PoolConfig config) {
        this.config = config;
    }

    /** Says which keys lie in a server's ranges now. */
    public void setRanges(BiPredicate<Server, byte[]> holds) {
        this.holds = holds;
    }

    boolean holds(Server server, byte[] key) {
        return holds.test(server, key);
    }

    /** Returns how much memory one server's list of missed keys may take. All servers may be down at once. */
    int bytesPerList() {
        return Math.min(MOST_BYTES_PER_LIST, MOST_BYTES_OF_ALL_LISTS / size);
    }

    /** Returns the server at an address. A new one is down until {@link #start} has checked it. */
    public synchronized Server at(Address address, String name) {
        Server server = servers.computeIfAbsent(address, unknown -> new Server(this, address));
        server.name = name;
        size = servers.size();
        return server;
    }

    /** Returns a server that is no part of the pool, to open a {@link Control} to. */
    public Server outsider(Address address) {
        return new Server(this, address);
    }

    /** Starts to check the servers that are new. */
    public synchronized void start() {
        servers.values().forEach(server -> server.health.start());
    }

    /** Closes all other servers. */
    public synchronized void keepOnly(Collection<Server> kept) {
        for (Server server : List.copyOf(servers.values())) {
            if (!kept.contains(server)) {
                servers.remove(server.address());
                server.close();
            }
        }
    }

    @Override
    public void close() {
        keepOnly(List.of());
    }
}
