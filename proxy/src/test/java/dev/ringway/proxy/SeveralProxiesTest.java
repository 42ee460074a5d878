package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.proxy.notice.Entry;
import dev.ringway.testing.Await;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Proxies that share nothing but their servers, and judge them differently. */
class SeveralProxiesTest {
    private static final String EJECTS = "auto_eject_hosts: true\nstand_in_ttl: 600\n";
    private static final List<String> KEYS = Rig.keys(300);

    @RegisterExtension
    final Rig rig = new Rig();

    private Server redisWithUsers() {
        Server server = Server.redis();
        for (String user : List.of("a", "b")) {
            assertThat(rig.client(server).call("ACL", "SETUSER", user, "on", ">secret", "~*", "+@all"))
                    .isEqualTo("OK");
        }
        return server;
    }

    private Rig.Running proxyAs(String user, String settings) {
        return rig.proxy("redis: true\nredis_user: " + user + "\nredis_auth: secret\nclient_auth: []\n" + settings);
    }

    /** Parts the server from the one proxy that logs in as that user, or joins them again. */
    private void admit(Server server, String user, boolean admitted) {
        RespClient direct = rig.client(server);
        direct.call("ACL", "SETUSER", user, admitted ? "on" : "off");
        direct.call("CLIENT", "KILL", "USER", user);
    }

    private static void writeAll(Protocol protocol, RespClient client, List<String> keys, String value) {
        Await.until("the writes are taken", () -> protocol.setAll(client, keys, value) == keys.size());
    }

    private void awaitNoNotices(Protocol protocol, List<Server> servers) {
        for (Server server : servers) {
            RespClient direct = rig.client(server);
            Await.until("the notices are erased", () -> protocol.get(direct, Entry.KEY) == null);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatOneProxyAloneCannotReachIsServedByNone(boolean cache) {
        Protocol redis = Protocol.REDIS;
        List<Server> servers = rig.servers(3, this::redisWithUsers);
        Server victim = servers.get(0);
        Rig.Running a = proxyAs("a", "cache: " + cache + "\n" + EJECTS + Rig.list(servers));
        Rig.Running b = proxyAs("b", "cache: " + cache + "\n" + EJECTS + Rig.list(servers));
        RespClient first = a.client();
        RespClient second = b.client();
        List<String> its = a.keysOf(victim, KEYS);
        writeAll(redis, second, its, "old");

        admit(victim, "a", false);
        writeAll(redis, first, its, "from a");
        assertThat(redis.getAll(second, its)).doesNotContain("old");
        writeAll(redis, second, its, "from b");
        assertThat(redis.getAll(first, its)).doesNotContain("old", "from a");
        assertThat(redis.getAll(second, its)).contains("from b");

        admit(victim, "a", true);
        Await.until("both have taken it back", () -> {
            boolean back = a.metric("server_up", "") + b.metric("server_up", "") == 6;
            assertThat(redis.getAll(first, its)).doesNotContain("old", "from a");
            assertThat(redis.getAll(second, its)).doesNotContain("old", "from a");
            return back;
        });
        assertThat(redis.getAll(first, its)).containsOnly(cache ? null : "from b");
        awaitNoNotices(redis, servers);
    }

    @ParameterizedTest
    @EnumSource
    void whatAProxyOwedWhenItEndedIsMadeGoodByTheNext(Protocol protocol) {
        List<Server> servers = rig.servers(2, protocol::server);
        Server victim = servers.get(0);
        String settings = protocol.setting() + EJECTS + Rig.list(servers);
        Rig.Running ending = rig.proxy("timeout: 700\n" + settings);
        RespClient client = ending.client();
        List<String> its = ending.keysOf(victim, KEYS);
        writeAll(protocol, client, its, "old");
        victim.pause();
        ending.awaitUp(victim, false);
        writeAll(protocol, client, its, "new");
        ending.close();
        victim.resume();

        Rig.Running next = rig.proxy(settings);
        RespClient reader = next.client();
        Await.until("it serves again", () -> {
            boolean back = next.metric("server_up", "") == 2;
            assertThat(protocol.getAll(reader, its)).doesNotContain("old");
            return back;
        });
        awaitNoNotices(protocol, servers);
    }

    @ParameterizedTest
    @EnumSource
    void aProxyThatNeverSawThePauseReadsNothingOldAfterIt(Protocol protocol) {
        List<Server> servers = rig.servers(3, protocol::server);
        Server victim = servers.get(0);
        String settings = protocol.setting() + EJECTS + Rig.list(servers);
        Rig.Running hasty = rig.proxy("timeout: 700\n" + settings);
        Rig.Running patient = rig.proxy(settings);
        List<String> its = hasty.keysOf(victim, KEYS);
        RespClient reader = patient.client();
        writeAll(protocol, reader, its, "old");
        victim.pause();
        hasty.awaitUp(victim, false);
        writeAll(protocol, hasty.client(), its, "new");
        patient.awaitUp(victim, false);
        victim.resume();
        Await.until("it serves again", () -> {
            boolean back = patient.metric("server_up", "") == 3;
            assertThat(protocol.getAll(reader, its)).doesNotContain("old");
            return back;
        });
    }

    @Test
    void withoutANoticeNoServerStandsIn() {
        List<Server> servers = rig.servers(2, this::redisWithUsers);
        rig.client(servers.get(1)).call("ACL", "SETUSER", "a", "resetkeys", "~key:*");
        Rig.Running proxy = proxyAs("a", EJECTS + Rig.list(servers));
        admit(servers.get(0), "a", false);
        proxy.awaitMetric("server_ejected", "", 1);
        assertThat(Protocol.REDIS.setAll(proxy.client(), proxy.keysOf(servers.get(0), KEYS), "v"))
                .isZero();
    }

    @Test
    void aDeletionThatOneProxyOwesInAChangeKeepsTheOtherFromThatServer() throws IOException {
        List<Server> servers = rig.servers(2, this::redisWithUsers);
        Server joining = servers.get(1);
        ClusterMap before = ClusterMap.first("c", Placements.ring(Topology.of(Rig.node(servers.get(0)))));
        Placement after = new Change.Add(Rig.node(joining)).applyTo(before.placement());
        ClusterMap prepare = before.begin(after, Duration.ZERO, Instant.now());
        Rig.Running behind = proxyAs("a", "cache: true\nmap: " + rig.readOnlyCopy("a.json", prepare) + "\n");
        Rig.Running ahead =
                proxyAs("b", "cache: true\nmap: " + rig.readOnlyCopy("b.json", prepare.advance(Instant.now())) + "\n");
        List<String> moving = KEYS.stream()
                .filter(key -> after.owner(key).equals(Rig.node(joining)))
                .toList();
        RespClient reader = ahead.client();
        behind.awaitMetric("sweeps", "", 0);
        writeAll(Protocol.REDIS, reader, moving, "old");

        admit(joining, "a", false);
        writeAll(Protocol.REDIS, behind.client(), moving, "new");
        assertThat(Protocol.REDIS.getAll(reader, moving)).doesNotContain("old");
        admit(joining, "a", true);
        ahead.awaitUp(joining, true);
        assertThat(Protocol.REDIS.getAll(reader, moving)).doesNotContain("old");
    }
}
