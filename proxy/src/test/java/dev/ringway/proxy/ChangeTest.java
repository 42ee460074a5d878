package dev.ringway.proxy;

import static dev.ringway.proxy.Rig.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Follower;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChangeTest {
    private static final List<String> KEYS = Rig.keys(300);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Path mapFile = rig.folder().resolve("map.json");
    private final Home home = rig.own(Home.open(mapFile.toString()));
    private final Cluster cluster = new Cluster(home);

    private void init(List<Server> servers) {
        cluster.init(Placements.ring(Topology.of(servers.stream().map(Rig::node).toList())));
    }

    private Rig.Running follower(Protocol protocol) {
        return rig.proxy(protocol.setting() + "map: map.json\n");
    }

    private void awaitSourcesClean(Protocol protocol, List<Server> servers, Placement placement) {
        for (Server server : servers) {
            RespClient direct = rig.client(server);
            List<String> others = KEYS.stream()
                    .filter(key -> !placement.owner(key).address().equals(server.address()))
                    .toList();
            Await.until(
                    "moved keys have left",
                    () -> protocol.getAll(direct, others).stream().allMatch(Objects::isNull));
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoProxiesUnderLoadServeNothingOldThroughAnAddARemoveAndTheirUndoing(Protocol protocol) throws Exception {
        List<Server> servers = rig.servers(4, protocol::server);
        init(servers.subList(0, 3));
        Load load = rig.own(new Load(protocol, KEYS, List.of(follower(protocol), follower(protocol))));
        for (Change change : List.of(
                new Change.Add(node(servers.get(3))),
                new Change.Remove(Rig.name(servers.get(0))),
                new Change.Add(node(servers.get(0))),
                new Change.Remove(Rig.name(servers.get(3))))) {
            load.goOn();
            if (change instanceof Change.Add add) {
                Server joining = servers.stream()
                        .filter(server -> node(server).equals(add.nodes().get(0)))
                        .findAny()
                        .orElseThrow();
                protocol.setAll(
                        rig.client(joining),
                        KEYS.stream()
                                .filter(key -> add.applyTo(cluster.map().placement())
                                        .owner(key)
                                        .equals(node(joining)))
                                .toList(),
                        "0");
            }
            ClusterMap map = cluster.change(change);
            load.goOn();
            awaitSourcesClean(protocol, servers, map.placement());
        }
    }

    @ParameterizedTest
    @EnumSource
    void proxiesThatAreAStepApartServeNothingOldAndAnAbortIsAsSafe(Protocol protocol) throws Exception {
        List<Server> servers = rig.servers(3, protocol::server);
        init(servers.subList(0, 2));
        ClusterMap before = cluster.map();
        // Each has a copy of the map, and beside it a process that lets no step be taken, so the test sets the pace.
        List<Path> copies = List.of(rig.folder().resolve("a.json"), rig.folder().resolve("b.json"));
        for (Path copy : copies) {
            rig.push(copy, before);
            rig.own(Follower.start(
                    rig.own(Home.open(copy.toString())), Registration.participant("brake"), (map, held) -> {}));
        }
        List<Rig.Running> proxies = copies.stream()
                .map(copy -> rig.proxy(protocol.setting() + "map: " + copy + "\n"))
                .toList();
        Load load = rig.own(new Load(protocol, KEYS, proxies));
        Instant now = Instant.now();
        ClusterMap prepare =
                before.begin(new Change.Add(node(servers.get(2))).applyTo(before.placement()), Duration.ZERO, now);
        ClusterMap switched = prepare.advance(now);
        ClusterMap aborted = switched.abort(now);
        ClusterMap back = aborted.advance(now);
        for (ClusterMap map : List.of(prepare, switched, aborted, back, back.advance(now))) {
            for (Path copy : copies) {
                rig.push(copy, map);
                Cluster view = new Cluster(rig.own(Home.open(copy.toString())));
                Await.until("the proxy holds it", () -> view.state().awaited().size() == 1);
                load.goOn();
            }
        }
        awaitSourcesClean(protocol, servers, before.placement());
    }

    @Test
    void norDoTwoProxiesOfAMemcachedPoolThatIsNeverSwept() throws Exception {
        List<Server> servers = rig.servers(3, Server::memcached);
        init(servers.subList(0, 2));
        List<Rig.Running> proxies = List.of(rig.proxy("map: map.json\n"), rig.proxy("map: map.json\n"));
        Load load = rig.own(new Load(Protocol.MEMCACHED, KEYS, proxies));
        Change add = new Change.Add(node(servers.get(2)));

        for (Change change : List.of(add, new Change.Remove(Rig.name(servers.get(2))), add)) {
            load.goOn();
            cluster.change(change);
            load.goOn();
        }
    }

    @Test
    void aColdServerTakesItsRangesInPortions() throws Exception {
        List<Server> servers = rig.servers(2, Server::redis);
        init(servers.subList(0, 1));
        Rig.Running proxy = follower(Protocol.REDIS);
        RespClient client = proxy.client();
        Protocol.REDIS.setAll(client, KEYS, "warm");
        Proposal proposal = Proposal.of(cluster.map(), new Change.Add(node(servers.get(1))));
        cluster.commit(proposal, Duration.ofMinutes(10));
        Await.until(
                "it rests after the first portion",
                () -> cluster.advance().awaited().isEmpty() && proxy.metric("epoch", "") == 3);
        long cold = Protocol.REDIS.getAll(client, KEYS).stream()
                .filter(Objects::isNull)
                .count();
        assertThat(cold).isBetween(1L, (long) KEYS.size() / 8);
        assertThat(cluster.map().handover().map(Handover::portions)).contains(Handover.MAX_PORTIONS);
    }

    @Test
    void aMapThatComesWithoutItsStepsIsCleanedForAllTheSame() throws Exception {
        List<Server> servers = rig.servers(2, Server::redis);
        init(servers.subList(0, 1));
        Protocol.REDIS.setAll(rig.client(servers.get(1)), KEYS, "stale");
        Rig.Running proxy = follower(Protocol.REDIS);
        RespClient client = proxy.client();
        Protocol.REDIS.setAll(client, KEYS, "fresh");
        rig.push(
                mapFile,
                cluster.map()
                        .next(new Change.Add(node(servers.get(1)))
                                .applyTo(cluster.map().placement())));
        Await.until("both serve", () -> {
            boolean both = proxy.metric("server_up", "") == 2;
            assertThat(Protocol.REDIS.getAll(client, KEYS)).doesNotContain("stale");
            return both;
        });

        proxy.close();
        Protocol.REDIS.setAll(
                rig.client(servers.get(0)),
                KEYS.stream()
                        .filter(key -> cluster.map().placement().owner(key).equals(node(servers.get(1))))
                        .toList(),
                "stale");
        cluster.change(new Change.Remove(Rig.name(servers.get(1))));
        assertThat(Protocol.REDIS.getAll(follower(Protocol.REDIS).client(), KEYS))
                .containsOnly("fresh", null);
    }

    @Test
    void aReadOnlyCopyOfTheMapIsFollowed() throws IOException {
        List<Server> servers = rig.servers(2, Server::redis);
        ClusterMap first = ClusterMap.first("c", Placements.ring(Topology.of(node(servers.get(0)))));
        Path copy = rig.readOnlyCopy("copy.json", first);
        Rig.Running proxy = rig.proxy(Protocol.REDIS.setting() + "map: copy.json\n");
        Protocol.REDIS.setAll(rig.client(servers.get(1)), KEYS, "stale");
        assertThat(Protocol.REDIS.setAll(proxy.client(), KEYS, "v")).isEqualTo(KEYS.size());
        rig.push(copy, first.next(new Change.Add(node(servers.get(1))).applyTo(first.placement())));
        proxy.awaitMetric("server_up", "", 2);
        assertThat(Protocol.REDIS.getAll(proxy.client(), KEYS)).containsOnly("v", null);
    }

    @Test
    void aDeadServerCanBeRemovedButNotAdded() throws Exception {
        List<Server> servers = rig.servers(3, Server::redis);
        init(servers);
        RespClient client = follower(Protocol.REDIS).client();
        servers.subList(0, 2).forEach(server -> server.program().kill());
        cluster.change(new Change.Remove(Rig.name(servers.get(0))));
        cluster.change(new Change.Remove(Rig.name(servers.get(1))));
        assertThat(Protocol.REDIS.setAll(client, KEYS, "v")).isEqualTo(KEYS.size());

        cluster.commit(Proposal.of(cluster.map(), new Change.Add(node(servers.get(0)))), Duration.ZERO);
        Await.until(
                "it says why",
                () -> cluster.state().awaited().get(0).details().get("change").contains("cannot clean"));
        assertThat(Protocol.REDIS.setAll(client, KEYS, "w")).isEqualTo(KEYS.size());
        cluster.finish(cluster.abort(cluster.map()), state -> {});
        assertThat(Protocol.REDIS.getAll(client, KEYS)).containsOnly("w");
    }

    @ParameterizedTest
    @EnumSource
    void aChangedFileIsFollowedUnderLoadAndCanBeUndone(Protocol protocol) {
        List<Server> servers = rig.servers(4, protocol::server);
        String settings = protocol.setting() + "change_step: 20\n";
        Rig.Running proxy = rig.proxy(settings + Rig.list(servers.subList(0, 3)));
        Load load = rig.own(new Load(protocol, KEYS, List.of(proxy)));
        long epoch = 1;
        for (List<Server> next : List.of(servers, servers.subList(0, 3), servers.subList(1, 4))) {
            load.goOn();
            proxy.write(settings + Rig.list(next));
            proxy.awaitMetric("epoch", "", epoch += 3);
            load.goOn();
            awaitSourcesClean(protocol, servers, proxy.placement());
        }
        proxy.write(settings + Rig.list(servers.subList(1, 4)) + " - 127.0.0.1:" + Ports.free() + ":1\n");
        proxy.awaitMetric("changing", "", 1);
        proxy.write(settings + Rig.list(servers.subList(1, 4)));
        proxy.awaitMetric("changing", "", 0);
        load.goOn();
    }

    @Test
    void aMemcachedThatWillNotListItsKeysGainsNoneUntilItIsEmptyAndIsNeverFlushed() {
        List<Server> servers = rig.servers(2, () -> Server.memcached("-X"));
        RespClient direct = rig.client(servers.get(1));
        Protocol.MEMCACHED.setAll(direct, KEYS, "theirs");
        init(servers.subList(0, 1));
        Rig.Running proxy = follower(Protocol.MEMCACHED);

        cluster.commit(Proposal.of(cluster.map(), new Change.Add(node(servers.get(1)))), Duration.ZERO);
        Await.until(
                "it says why",
                () -> cluster.state().awaited().get(0).details().get("change").contains("refuses to list its keys"));
        assertThat(Protocol.MEMCACHED.getAll(direct, KEYS)).containsOnly("theirs");
        assertThat(Protocol.MEMCACHED.getAll(proxy.client(), KEYS)).containsOnlyNulls();

        servers.get(1).restart();
        Await.until(
                "the change is done", () -> cluster.advance().map().handover().isEmpty());
    }

    @Test
    void aPoolWithoutCacheTrueDoesNotStartOnAMapThatHasStrandedItsKeys() throws Exception {
        List<Server> servers = rig.servers(2, Server::redis);
        init(servers.subList(0, 1));
        Protocol.REDIS.setAll(rig.client(servers.get(0)), KEYS, "v");
        cluster.change(new Change.Add(node(servers.get(1))));
        assertThatThrownBy(() -> rig.proxy("redis: true\nmap: map.json\n")).hasMessageContaining("stranded keys on");
        cluster.change(new Change.Remove(Rig.name(servers.get(1))));
        assertThat(Protocol.REDIS.getAll(
                        rig.proxy("redis: true\nmap: map.json\n").client(), KEYS))
                .containsOnly("v");
    }

    @Test
    void aPoolWithoutCacheTrueRefusesToStrandKeysButFollowsAFailover() {
        List<Server> servers = rig.servers(3, Server::redis);
        String settings = "redis: true\n" + Rig.list(servers.subList(0, 2));
        Rig.Running proxy = rig.proxy(settings);
        RespClient client = proxy.client();
        Protocol.REDIS.setAll(client, KEYS, "v");
        List<String> moving = proxy.keysOf(servers.get(1), KEYS);
        proxy.write("redis: true\n" + Rig.list(servers));
        assertThat(proxy.proxy.reload().orElseThrow()).contains("stranded");
        proxy.write(settings.replace(servers.get(1).address(), servers.get(2).address()));
        assertThat(proxy.proxy.reload().orElseThrow()).contains("but none at");
        assertThat(Protocol.REDIS.getAll(client, KEYS)).containsOnly("v");

        Protocol.REDIS.setAll(rig.client(servers.get(2)), moving, "replica");
        assertThat(proxy.proxy.reload()).isEmpty();
        assertThat(Protocol.REDIS.getAll(client, moving)).containsOnly("replica");
        assertThat(Protocol.REDIS.getAll(rig.client(servers.get(1)), moving)).containsOnly("v");

        init(servers.subList(0, 2));
        rig.proxy("redis: true\nmap: map.json\n");
        assertThatThrownBy(() -> cluster.change(new Change.Add(node(servers.get(2)))))
                .hasMessageContaining("stranded");
    }
}
