package dev.ringway.proxy.server;

import dev.ringway.net.transport.Address;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.notice.Entry;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;

/** The servers of one pool, by address, and what they have in common. Thread-safe. */
public final class Fleet implements AutoCloseable {
    private static final int MOST_BYTES_PER_LIST = 16 << 20;
    private static final int MOST_BYTES_OF_ALL_LISTS = 128 << 20;
    private static final long FIRST_PROBES_SECONDS = 5;

    private final Surroundings surroundings;
    private final Dialect dialect;
    private final Map<Address, Server> servers = new HashMap<>();
    private final Board board;
    private volatile List<Server> sorted = List.of();
    private volatile PoolConfig config;
    private volatile BiPredicate<Server, byte[]> holds = (server, key) -> false;

    public Fleet(Surroundings surroundings, Dialect dialect, PoolConfig config) {
        this.surroundings = surroundings;
        this.dialect = dialect;
        this.config = config;
        board = new Board(this);
    }

    public Board board() {
        return board;
    }

    /** Returns them in an order that every proxy agrees on. */
    List<Server> servers() {
        return sorted;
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
        return Math.min(MOST_BYTES_PER_LIST, MOST_BYTES_OF_ALL_LISTS / Math.max(1, sorted.size()));
    }

    /** Returns the server at an address. A new one is down until {@link #start} has checked it. */
    public synchronized Server at(Address address, String name) {
        Server server = servers.computeIfAbsent(address, unknown -> new Server(this, address));
        server.name = name;
        return server;
    }

    /** Returns a server that is no part of the pool, to open a {@link Control} to. */
    public Server outsider(Address address) {
        return new Server(this, address);
    }

    /** Starts to check the servers that are new. */
    public synchronized void start() {
        sort();
        sorted.forEach(server -> server.health.start());
    }

    private void sort() {
        sorted = servers.values().stream()
                .sorted(Comparator.comparing(server -> server.subject))
                .toList();
    }

    /** Waits until each server is up or has failed once, or for a few seconds, and then reads the board. */
    public CompletableFuture<List<Entry>> survey() {
        return CompletableFuture.allOf(sorted.stream()
                        .map(server -> server.health.firstProbe())
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, FIRST_PROBES_SECONDS, TimeUnit.SECONDS)
                .thenCompose(probed -> board.look());
    }

    /** Looks whether it reaches so few servers that other proxies may share none with it, and so no board. */
    void checkForSplit() {
        List<Server> all = sorted;
        List<Server> unreachable =
                all.stream().filter(server -> !server.health.isReachable()).toList();
        if (2 * unreachable.size() >= all.size()) {
            all.forEach(server -> server.handback.suspect(unreachable));
        }
    }

    /** Keeps the hints right through a change from these servers. Call it before and after requests switch. */
    public void guardHints(List<Server> before, List<Server> after) {
        if (config.keepsKeysInPlace()) {
            // After a failover, the replica has the hints of the server that it replaces.
            List<Server> newcomers =
                    after.stream().filter(server -> !before.contains(server)).toList();
            if (!newcomers.isEmpty()) {
                before.forEach(server -> server.handback.suspect(newcomers));
            }
        } else {
            // A key may get another owner or stand-in, and be written there.
            after.forEach(server -> server.handoff.earlySince = Handoff.stamp());
        }
    }

    /** Forgets what stand-ins hold, as another proxy may have stored newer values elsewhere. */
    void forgetLoans() {
        sorted.forEach(server -> server.health.loans().clear());
    }

    /** Closes all other servers. */
    public synchronized void keepOnly(Collection<Server> kept) {
        for (Server server : List.copyOf(servers.values())) {
            if (!kept.contains(server)) {
                servers.remove(server.address());
                server.close();
            }
        }
        sort();
    }

    @Override
    public void close() {
        if (!config.cache()) {
            // The hints say all that the next proxy needs, so it should not have to wait for these to lapse.
            board.withdrawAll().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
        }
        board.close();
        keepOnly(List.of());
    }
}
