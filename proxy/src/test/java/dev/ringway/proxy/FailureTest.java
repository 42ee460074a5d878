package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailureTest {
    private static final String EJECTS = "auto_eject_hosts: true\nstand_in_ttl: 600\n";
    private static final String IMPATIENT = "timeout: 700\n";
    private static final List<String> KEYS = Rig.keys(3000);

    @RegisterExtension
    final Rig rig = new Rig();

    private Protocol protocol;
    private List<Server> servers;
    private Server victim;
    private String settings;
    private Rig.Running proxy;
    private RespClient client;
    private List<String> its;

    private void start(Protocol protocol, String more) {
        start(protocol, protocol.setting() + more, rig.servers(3, protocol::server));
    }

    private void start(Protocol protocol, String more, List<Server> servers) {
        this.protocol = protocol;
        this.servers = servers;
        settings = more + Rig.list(servers);
        victim = servers.get(0);
        proxy = rig.proxy(settings);
        client = proxy.client();
        its = proxy.keysOf(victim, KEYS);
        assertThat(protocol.setAll(client, KEYS, "old")).isEqualTo(KEYS.size());
    }

    // The short timeout lasts only until it has done its work, so that a busy machine fails no other server.
    private void pause(Runnable meanwhile) {
        victim.pause();
        reload(IMPATIENT + settings);
        meanwhile.run();
        proxy.awaitUp(victim, false);
        reload(settings);
        proxy.awaitMetric("server_up", "", 2);
    }

    private void reload(String text) {
        proxy.write(text);
        assertThat(proxy.proxy.reload()).isEmpty();
    }

    private void eject() {
        pause(() -> protocol.get(client, its.get(0)));
        Await.until(
                "it is ejected",
                () -> protocol.get(client, its.get(0)) == null && proxy.metric("server_ejected", "") == 1);
    }

    private void resume() {
        victim.resume();
        proxy.awaitUp(victim, true);
    }

    @ParameterizedTest
    @EnumSource
    void whileAServerIsDownItsReadsMissAndItsWritesFailAndThenTheirKeysAreDeleted(Protocol protocol) {
        start(protocol, "");
        pause(() -> assertThat(protocol.getAll(client, its)).containsOnlyNulls());
        assertThat(protocol.getAll(client, KEYS).stream().filter(Objects::nonNull))
                .hasSize(KEYS.size() - its.size());
        assertThat(protocol.set(client, its.get(0), "new")).isFalse();
        assertThat(protocol.delete(client, its.get(1))).isFalse();
        resume();
        assertThat(protocol.getAll(client, its.subList(0, 2))).containsOnlyNulls();
        assertThat(protocol.getAll(client, its.subList(2, its.size()))).containsOnly("old");
    }

    @ParameterizedTest
    @EnumSource
    void anEjectedServerReturnsWithNoOldValueAndNorDoesItsStandInTheNextTime(Protocol protocol) {
        start(protocol, EJECTS);
        List<String> written = its.subList(10, its.size());
        eject();
        assertThat(protocol.setAll(client, written, "lent")).isEqualTo(written.size());
        assertThat(protocol.getAll(client, written)).containsOnly("lent");
        assertThat(protocol.life(client, written.get(0))).isBetween(1L, 600L);
        assertThat(protocol.delete(client, its.get(9))).isTrue();
        resume();
        assertThat(protocol.getAll(client, its.subList(9, its.size()))).containsOnlyNulls();
        assertThat(protocol.getAll(client, its.subList(0, 9))).containsOnly("old");

        protocol.setAll(client, written, "newest");
        eject();
        assertThat(protocol.getAll(client, written)).containsOnlyNulls();
        String key = written.get(0);
        client.write(protocol == Protocol.REDIS ? "append " + key + " !\r\n" : "append " + key + " 0 0 1\r\n!\r\n");
        assertThat(client.readLine()).isIn(":1", "NOT_STORED");
    }

    @ParameterizedTest
    @EnumSource
    void writesThatTimedOutCannotLandAfterTheReturn(Protocol protocol) {
        start(protocol, EJECTS);
        List<RespClient> writers =
                IntStream.range(0, 8).mapToObj(i -> proxy.client()).toList();
        pause(() -> writers.parallelStream()
                .forEach(writer -> protocol.setAll(writer, its.subList(0, 30), "z".repeat(20_000))));
        Await.until("stand-ins take the writes", () -> protocol.setAll(client, its, "new") == its.size());
        resume();
        assertThat(protocol.getAll(client, its)).containsOnlyNulls();
        assertThat(protocol.getAll(rig.client(victim), its)).containsOnlyNulls();
    }

    @ParameterizedTest
    @EnumSource
    void pastTheBoundOfTheListItsRangesAreCleanedWhole(Protocol protocol) {
        start(protocol, "");
        String foreign = proxy.keysOf(servers.get(1), KEYS).get(0);
        protocol.set(rig.client(victim), foreign, "not in its ranges");
        List<String> many = proxy.keysOf(
                victim,
                Rig.keys(400_000).stream().map(key -> key + "x".repeat(230)).toList());
        pause(() -> protocol.get(client, its.get(0)));
        for (int from = 0; from < many.size(); from += 5000) {
            protocol.setAll(client, many.subList(from, Math.min(many.size(), from + 5000)), "v");
        }
        assertThat(proxy.metric("server_missed_keys", "")).isZero();
        resume();
        assertThat(protocol.getAll(client, its)).containsOnlyNulls();
        assertThat(protocol.get(rig.client(victim), foreign)).isNotNull();
    }

    @ParameterizedTest
    @EnumSource
    void aFlushThatAServerMissedIsMadeGood(Protocol protocol) {
        start(protocol, EJECTS);
        eject();
        client.write(protocol == Protocol.REDIS ? "flushdb\r\n" : "flush_all\r\n");
        assertThat(client.readLine()).endsWith("OK");
        resume();
        assertThat(protocol.getAll(client, KEYS)).containsOnlyNulls();
    }

    @Test
    void aProxyThatStartsWhileAServerIsAwayTrustsNothingOnIt() {
        start(Protocol.REDIS, EJECTS);
        eject();
        protocol.setAll(client, its, "new");
        proxy.close();
        proxy = rig.proxy(settings);
        resume();
        assertThat(protocol.getAll(proxy.client(), its)).containsOnlyNulls();
    }

    @Test
    void aServerThatRestartsFromASnapshotServesNothingFromIt() {
        start(Protocol.REDIS, "redis: true\ncache: true\n", rig.servers(3, this::snapshotting));
        rig.client(victim).call("SAVE");
        protocol.setAll(client, its, "new");
        victim.restart();
        Await.until("it takes writes again", () -> {
            assertThat(protocol.getAll(client, its)).doesNotContain("old");
            return protocol.set(client, its.get(0), "newest");
        });
        assertThat(protocol.getAll(client, its.subList(1, its.size()))).containsOnlyNulls();
    }

    private Server snapshotting() {
        return Server.redis("--dir", rig.folder().toString(), "--dbfilename", Ports.free() + ".rdb");
    }

    @Test
    void aMultiKeyReadServesTheKeysOfTheOtherServers() {
        start(Protocol.REDIS, "");
        victim.program().kill();
        List<Object> request = new ArrayList<>(KEYS);
        request.add(0, "MGET");
        assertThat(client.call(request.toArray()))
                .isEqualTo(KEYS.stream()
                        .map(key -> its.contains(key) ? null : "old")
                        .toList());
        assertThat(client.text("KEYS", "*")).startsWith("-ERR");
    }

    @Test
    void aPoolWithoutCacheTrueInventsNoMissDeletesNothingAndSendsNoWriteTwice() {
        start(Protocol.REDIS, "redis: true\n", rig.servers(3, this::snapshotting));
        String counter = its.get(0);
        client.call("SET", counter, 0);
        pause(() -> assertThat(client.text("INCR", counter)).startsWith("-ERR"));
        assertThat(client.text("GET", its.get(1))).startsWith("-ERR").contains("is down");
        assertThat(client.text("MGET", its.get(1), "other")).startsWith("-ERR");
        assertThat(client.text("DEL", its.get(1))).startsWith("-ERR");
        resume();
        assertThat(client.call("GET", counter)).isIn("0", "1");
        rig.client(victim).call("SAVE");
        victim.restart();
        Await.until("it is back", () -> "old".equals(client.call("GET", its.get(1))));
        assertThat(client.call("DBSIZE")).isEqualTo((long) KEYS.size());
    }

    @Test
    void aCacheNeverCleansADatabaseThatItSharesUnderAnotherName() {
        Server shared = rig.own(Server.redis("--unixsocket", "/tmp/ringway-" + Ports.free() + ".sock"));
        String socket = ((List<?>) rig.client(shared).call("CONFIG", "GET", "unixsocket"))
                .get(1)
                .toString();
        Server other = rig.own(Server.redis());
        String data = "---\ndata:\n  listen: 127.0.0.1:" + Ports.free() + "\n  redis: true\n  servers: ['" + socket
                + ":1']\n";
        Protocol.REDIS.setAll(rig.client(shared), KEYS, "the only copy");
        proxy = rig.proxy(Protocol.REDIS.setting() + "change_step: 0\n" + Rig.list(List.of(other)) + data);
        reload(Protocol.REDIS.setting() + "change_step: 0\n" + Rig.list(List.of(other, shared)) + data);
        RespClient direct = rig.client(shared);
        Await.until(
                "it has tried to clean it several times",
                () -> direct.text("INFO", "stats").matches("(?s).*total_connections_received:\\d\\d.*"));
        assertThat(direct.call("DBSIZE")).isEqualTo((long) KEYS.size());
        assertThat(proxy.metric("changing", "\"p\"")).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void withAMissLeaseOneClientMissesAndTheRestGetItsValue(Protocol protocol) {
        start(protocol, "miss_lease: 60000\n");
        assertThat(protocol.get(client, "absent")).isNull();
        long before = proxy.metric("server_requests_total", "") + proxy.metric("server_shared_reads_total", "");
        List<RespClient> others =
                IntStream.range(0, 5).mapToObj(i -> proxy.client()).toList();
        others.forEach(other -> other.write("get absent\r\n"));
        Await.until(
                "all have missed",
                () -> proxy.metric("server_requests_total", "") + proxy.metric("server_shared_reads_total", "")
                                == before + 5
                        && proxy.metric("server_awaited_replies", "") == 0);
        protocol.set(client, "absent", "loaded");
        others.forEach(other -> assertThat(other.readLine() + other.readLine()).endsWith("loaded"));

        reload(settings.replace("60000", "50"));
        assertThat(protocol.get(client, "never")).isNull();
        assertThat(protocol.get(proxy.client(), "never")).isNull();
    }
}
