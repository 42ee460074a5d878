package dev.ringway.store;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.formats.InputException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Follower;
import dev.ringway.membership.gossip.Gossip;
import dev.ringway.membership.home.Home;
import dev.ringway.net.frontend.Clients;
import dev.ringway.net.frontend.Limits;
import dev.ringway.net.frontend.MemoryBudget;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.RolledBackException;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.host.Settings;
import dev.ringway.store.change.HandoverDriver;
import dev.ringway.store.change.Lookout;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.DiskSpace;
import dev.ringway.store.folder.NodeFailure;
import dev.ringway.store.frontend.Backend;
import dev.ringway.store.job.Workbench;
import dev.ringway.store.monitor.Monitor;
import dev.ringway.store.monitor.NodeSites;
import dev.ringway.store.peer.Credentials;
import dev.ringway.store.peer.GossipLink;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.rocksdb.RocksStorage;
import dev.ringway.store.route.ClusterAddresses;
import dev.ringway.store.route.Directory;
import dev.ringway.store.route.Reception;
import dev.ringway.store.route.Router;
import dev.ringway.store.status.Vital;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running node. One loop carries its clients, its peers and the protocol, so none of them needs a lock. Other threads
 * only sync the log, follow the map, gossip and look up names.
 */
public final class StoreNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreNode.class);
    private static final int MAX_REQUEST_BYTES = 32 << 20;
    private static final long REVIEW_MILLIS = 100;
    private static final long GOSSIP_DELAY_MILLIS = 3000;
    private static final long POLL_MILLIS = 20;
    private static final Duration FAREWELL = Duration.ofSeconds(3);

    private final NodeSettings settings;
    private final DataFolder folder;
    private final Loop loop;
    private final Engine engine;
    private final Health health;
    private final Mesh mesh;
    private final Reception reception;
    private final Clients clients;
    private final Ports ports;
    private final Deque<Runnable> closers;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /**
     * Starts a node, which goes on to find its peers. The caller closes the folder and the home afterwards.
     *
     * @throws NodeFailure if the folder or the port cannot be used
     * @throws InputException if the settings or the map do not fit
     */
    static StoreNode start(NodeSettings settings, DataFolder folder, Home home) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            return new StoreNode(settings, folder, home, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw explained(e, settings);
        }
    }

    private StoreNode(NodeSettings settings, DataFolder folder, Home home, Deque<Runnable> closers) {
        this.settings = settings;
        this.closers = closers;
        this.folder = folder;
        Enrolment enrolment = new Enrolment(settings.name(), folder, home);
        Member self = enrolment.member();
        Address address = settings.listen().orElseGet(() -> Address.parse(self.address()));
        Ports.requireGuardedOrLocal(settings, address);
        DiskSpace space = new DiskSpace(folder, settings.diskReserve());
        space.makeRoomToStart();
        ProtectionCheck.requireAsBefore(settings, folder);
        RocksStorage storage = RocksStorage.open(folder, settings.name(), settings.memory(), enrolment.isNew());
        closers.push(storage::close);
        ClusterMap map = enrolment.complete();

        ExecutorService errands = Executors.newCachedThreadPool(new DefaultThreadFactory("ringway-errands", true));
        closers.push(errands::shutdownNow);
        Loops loops = new Loops("ringway-node", 1);
        closers.push(loops::close);
        loop = loops.all().get(0);
        mesh = new Mesh(
                loop,
                new Credentials(map.cluster(), self.id(), settings.secrets(), settings.protections()),
                settings.tls().map(NodeSettings.Encryption::calling).orElse(null),
                errands);
        Replicator replicator = new Replicator(
                self.id(), Settings.DEFAULT, Engine.resources(), storage, mesh, new SecureRandom().nextLong());
        engine = new Engine(loop, self.id(), replicator, ended::completeExceptionally);
        storage.start(
                mesh::flush, // So that the peers' disks work while this one does.
                space::beforeWrite,
                ticket -> loop.execute(() -> engine.tell(protocol -> protocol.synced(ticket))),
                ended::completeExceptionally);
        MapUptake maps = new MapUptake(map, folder, loop, engine, mesh);
        health = new Health(engine, mesh, maps::directory);
        ProtectionCheck protection =
                new ProtectionCheck(settings, self.id(), () -> maps.directory().roster(), ended::completeExceptionally);
        mesh.admitIf(link -> protection.admits(link.member(), link.introduction()));
        errands.execute(() -> protection.lookForTls(new Cluster(home)));
        Workbench bench = new Workbench(loop, Runtime.getRuntime().maxMemory() / 10);
        Router router = new Router(loop, engine, mesh, bench);
        mesh.on(Kind.PROTOCOL, (link, message) -> engine.receive(message));
        mesh.onPart(member -> engine.tell(protocol -> protocol.receiving(member)));
        reception = new Reception(engine, bench);
        mesh.on(Kind.FORWARD, reception::receive);
        mesh.watch(health::reviewSuspects);
        clients = new Clients(
                new Limits(settings.maxClients(), MAX_REQUEST_BYTES, Limits.DEFAULT.unreadBytes()),
                MemoryBudget.ofHeap());

        Follower follower = Follower.resume(home, protection.registration(), map, maps);
        closers.push(follower::close);
        HandoverDriver handovers = new HandoverDriver(new HandoverDriver.Parts(
                new Lookout(loop, engine, mesh),
                storage,
                space,
                new Cluster(home),
                follower,
                ended::completeExceptionally,
                this::close));
        closers.push(handovers::close);
        Monitor monitor = new Monitor(new Monitor.Sources(
                loop,
                engine,
                router,
                clients,
                maps::directory,
                health::suspects,
                health::awaited,
                health::obstacle,
                Map.of(
                        Vital.MAP_REACHABLE, follower::reachesHome,
                        Vital.MAP_LOST, follower::hasLostTheMap,
                        Vital.LESS_PROTECTED, protection::lags,
                        Vital.SETTLING, health::isSettling),
                folder.database(),
                space,
                errands));
        ClusterAddresses clusterAddresses = new ClusterAddresses(mesh);
        Backend backend = new Backend(engine, router, maps::directory, clients, clusterAddresses, monitor::vitals);
        ports = new Ports(settings, loops, backend);
        Address forClusterClients = ports.openForClusterClients(address, Address.parse(self.address()));
        loop.execute(() -> clusterAddresses.announce(self.id(), forClusterClients));
        ports.open(address, mesh, new NodeSites(settings.name(), monitor, mesh));
        loop.execute(() -> {
            engine.start();
            mesh.start();
            monitor.start();
            review(space);
        });
        LOG.info("{} listens on {} as member {} of the cluster {}", settings.name(), address, self.id(), map.cluster());
        when(() -> health.obstacle().isEmpty())
                .thenRunAsync(this::announce, errands)
                .exceptionally(this::fail);
        // Late, because it takes a second to load, and the links alone show who is down until then.
        CompletableFuture.runAsync(
                        () -> gossip(follower, new GossipLink(loop, mesh, self.address()), maps.directory()),
                        CompletableFuture.delayedExecutor(GOSSIP_DELAY_MILLIS, TimeUnit.MILLISECONDS, errands))
                .exceptionally(StoreNode::doWithoutGossip);
    }

    private void gossip(Follower follower, GossipLink link, Directory directory) {
        List<String> seeds =
                directory.roster().members().stream().map(Member::address).toList();
        Gossip gossip = Gossip.start(settings.name(), follower, link, seeds);
        health.consult(gossip);
        // After a failure the process may go on, and start the node again.
        ended.exceptionallyAsync(failure -> {
                    gossip.close();
                    return null;
                })
                .exceptionally(whileClosing -> null);
    }

    // It fails if the machine's own name does not resolve, for one.
    private static @Nullable Void doWithoutGossip(Throwable failure) {
        LOG.warn("Gossip cannot start, so the links alone show who is down: {}", Dialer.explain(failure));
        return null;
    }

    private @Nullable Void fail(Throwable failure) {
        ended.completeExceptionally(failure.getCause() instanceof NodeFailure known ? known : failure);
        return null;
    }

    private void review(DiskSpace space) {
        health.reviewSuspects();
        boolean full = space.review();
        engine.tell(replicator -> replicator.diskFull(full));
        loop.schedule(REVIEW_MILLIS, () -> review(space));
    }

    private void announce() {
        folder.markReady();
        LOG.info("{} is ready", settings.name());
    }

    /** Returns what completes once the condition holds. It is tested on the loop. */
    private CompletableFuture<Void> when(BooleanSupplier condition) {
        CompletableFuture<Void> met = new CompletableFuture<>();
        loop.execute(() -> poll(condition, met));
        return met;
    }

    private void poll(BooleanSupplier condition, CompletableFuture<Void> met) {
        if (condition.getAsBoolean()) {
            met.complete(null);
        } else {
            loop.schedule(POLL_MILLIS, () -> poll(condition, met));
        }
    }

    /**
     * Waits until the node is closed.
     *
     * @throws RuntimeException as soon as it cannot go on: a {@link NodeFailure}, unless the fault is Ringway's
     */
    public void await() {
        Throwable failure = ended.handle((none, cause) -> cause).join();
        if (failure instanceof RuntimeException known) {
            throw explained(known, settings);
        }
        if (failure != null) {
            throw (Error) failure;
        }
    }

    private static RuntimeException explained(RuntimeException failure, NodeSettings settings) {
        if (failure instanceof RolledBackException) {
            return NodeFailure.needsReplacing(
                    settings.data() + " has lost writes that its peers saw it store: it was restored or damaged",
                    settings.name());
        }
        return failure instanceof FormatException
                ? new NodeFailure(settings.data() + ": " + failure.getMessage(), failure)
                : failure;
    }

    private void linger(BooleanSupplier until) {
        when(until)
                .completeOnTimeout(null, FAREWELL.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private boolean leavePeers() {
        if (reception.isIdle()) {
            mesh.leave();
        }
        return mesh.isAlone();
    }

    /** Hands its slots to the other replicas, answers what its clients have asked, and stops. */
    @Override
    public synchronized void close() {
        try {
            if (!ended.isDone()) {
                loop.execute(() -> {
                    health.leave();
                    engine.tell(Replicator::leave);
                });
                linger(() -> engine.status().coordinated() == 0);
                ports.close();
                clients.dismiss();
                clients.awaitNone(FAREWELL);
                linger(this::leavePeers);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            while (!closers.isEmpty()) {
                closers.pop().run();
            }
            ended.complete(null);
        }
    }
}
