package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Await;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Relay;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A proxy that cannot reach the map's home, while everyone else can. */
class CutOffTest {
    private static final Protocol REDIS = Protocol.REDIS;
    private static final List<String> KEYS = Rig.keys(100);
    private static final Access BRIEF = Access.DEFAULT.withLease(Duration.ofSeconds(4));

    @RegisterExtension
    final Rig rig = new Rig();

    private List<Server> servers;
    private HomeServer etcd;
    private Relay relay;
    private Cluster cluster;

    @BeforeEach
    void start() {
        servers = rig.servers(2, Server::redis);
        etcd = rig.own(HomeServer.etcd(rig.folder())).awaitPort();
        relay = rig.own(new Relay(etcd.port()));
        Home home = rig.own(Home.open(etcd.where("cache"), Access.DEFAULT.withTimeout(Duration.ofMinutes(1))));
        Await.until("the home answers", () -> home.read().isEmpty());
        cluster = new Cluster(home);
        cluster.init(Placements.ring(Topology.of(Rig.node(servers.get(0)))));
    }

    private Rig.Running behindRelay(String settings) {
        return rig.proxy(
                REDIS.setting() + settings + "map: " + etcd.where(relay.port(), "cache") + "\n",
                where -> Home.open(where, BRIEF));
    }

    @Test
    void itServesOnAndAChangeWaitsForIt() throws InterruptedException {
        Rig.Running lonely = behindRelay("");
        Rig.Running other = rig.proxy(REDIS.setting() + "map: " + etcd.where("cache") + "\n");
        relay.cut();
        Await.until("the home has dropped it", () -> cluster.state().processes().size() == 1);
        ClusterMap begun =
                cluster.commit(Proposal.of(cluster.map(), new Change.Add(Rig.node(servers.get(1)))), Duration.ZERO);
        Await.until(
                "the other says what it waits for",
                () -> cluster.advance().awaited().get(0).details().get("change").contains("cannot reach"));
        try (Load load = new Load(REDIS, KEYS, List.of(lonely, other))) {
            load.goOn();
        }
        assertThat(cluster.map().epoch()).isEqualTo(begun.epoch());

        relay.mend();
        cluster.finish(begun, state -> {});
        lonely.awaitMetric("epoch", "", begun.epoch() + 2);
    }

    @Test
    void itStopsServingIfNobodyCouldHaveKnownOfIt() {
        Rig.Running lonely = behindRelay("");
        RespClient client = lonely.client();
        servers.get(0).pause();
        relay.cut();
        Await.until("it is not ready", () -> lonely.page("/ready").contains("cannot reach the home"));
        servers.get(0).resume();
        assertRefusesUntilMended(client);
    }

    @Test
    void itCanBeToldNotToServe() {
        Rig.Running lonely = behindRelay("serve_unregistered: false\n");
        RespClient client = lonely.client();
        assertThat(REDIS.set(client, "key", "value")).isTrue();
        relay.cut();
        Await.until("it is not ready", () -> lonely.page("/ready").contains("cannot reach the home"));
        assertRefusesUntilMended(client);
        assertThat(REDIS.get(client, "key")).isEqualTo("value");
    }

    private void assertRefusesUntilMended(RespClient client) {
        assertThat(client.call("GET", "key")).isNull();
        for (String request : List.of("SET key other", "DEL key", "FLUSHDB", "DBSIZE", "KEYS *")) {
            assertThat(client.text((Object[]) request.split(" "))).contains("cannot reach the map's home");
        }
        relay.mend();
        Await.until("it serves again", () -> REDIS.set(client, "another", "value"));
    }
}
