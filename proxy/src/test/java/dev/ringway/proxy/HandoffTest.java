package dev.ringway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.proxy.server.OwnKeys;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Relay;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pools with {@code auto_eject_hosts} and without {@code cache: true}. Relays part the proxies from the servers. */
class HandoffTest {
    private static final List<String> KEYS = Rig.keys(600);

    @RegisterExtension
    final Rig rig = new Rig();

    private Protocol protocol;
    private List<Server> servers;
    private List<Relay> relays;
    private String settings;
    private Rig.Running proxy;
    private RespClient client;
    private RespClient owner;
    private RespClient standIn;
    private List<String> its;

    private void start(Protocol protocol) {
        start(protocol, rig.servers(2, protocol::server));
    }

    private void start(Protocol protocol, List<Server> servers) {
        this.protocol = protocol;
        this.servers = servers;
        relays = servers.stream()
                .map(server -> rig.own(new Relay(server.port())))
                .toList();
        settings = "redis: " + (protocol == Protocol.REDIS)
                + "\nauto_eject_hosts: true\nhash: md5\nhash_tag: '{}'\nservers:\n";
        for (int i = 0; i < servers.size(); i++) {
            settings += " - 127.0.0.1:" + relays.get(i).port() + ":1 s" + i + "\n";
        }
        startProxy();
        owner = rig.client(servers.get(0));
        standIn = rig.client(servers.get(1));
        its = KEYS.stream()
                .filter(key -> proxy.placement().owner(key).name().equals("s0"))
                .toList();
        assertThat(protocol.setAll(client, KEYS, "old")).isEqualTo(KEYS.size());
    }

    private void startProxy() {
        proxy = rig.proxy(settings);
        client = proxy.client();
    }

    private void cut(int server) {
        relays.get(server).cut();
        proxy.awaitMetric("server_ejected", "\"s" + server, 1);
    }

    private void mend(int server) {
        relays.get(server).mend();
        proxy.awaitMetric("server_up", "\"s" + server, 1);
    }

    private void setAll(List<String> keys, String value) {
        assertThat(protocol.setAll(client, keys, value)).isEqualTo(keys.size());
    }

    private String say(String line) {
        client.write(line + "\r\n");
        return client.readLine();
    }

    private void awaitNoKeysOfItsOwn() {
        for (Server server : servers) {
            RespClient direct = rig.client(server);
            Await.until(
                    "the proxy's keys have gone",
                    () -> protocol.keys(direct).stream().noneMatch(key -> key.startsWith("ringway")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatWasReplacedOrDeletedIsHandedBackAndNothingElseIsTouched(Protocol protocol) {
        start(protocol);
        List<String> replaced = its.subList(10, its.size());
        protocol.set(standIn, its.get(2), "left by twemproxy");
        cut(0);

        setAll(replaced, "new");
        assertThat(protocol.delete(client, its.get(0))).isTrue();
        boolean redis = protocol == Protocol.REDIS;
        assertThat(say(redis ? "set " + its.get(1) + " 7 ex 3600" : "set " + its.get(1) + " 5 3600 1\r\n7"))
                .isIn("+OK", "STORED");
        assertThat(say((redis ? "incrby " : "incr ") + its.get(1) + " 1")).isIn(":8", "8");
        assertThat(say((redis ? "incrby " : "incr ") + its.get(3) + " 1")).contains("s0 is ejected", "whole key");
        assertThat(protocol.getAll(client, its.subList(0, 4))).containsExactly(null, "8", null, null);
        assertThat(protocol.getAll(client, replaced)).containsOnly("new");

        mend(0);
        assertThat(protocol.getAll(client, replaced)).containsOnly("new");
        assertThat(protocol.getAll(client, its.subList(0, 4))).containsExactly(null, "8", "old", "old");
        assertThat(protocol.life(client, its.get(1))).isBetween(3400L, 3600L);
        assertThat(protocol.life(client, replaced.get(0))).isEqualTo(-1);
        awaitNoKeysOfItsOwn();
        assertThat(protocol.getAll(standIn, replaced)).containsOnlyNulls();
        assertThat(protocol.get(standIn, its.get(2))).isEqualTo("left by twemproxy");
        assertThat(protocol.keys(owner).size() + protocol.keys(standIn).size()).isEqualTo(KEYS.size());
    }

    @Test
    void aStandInRunsTransactionsWholeOrNotAtAllAndNeverTouchesItsOwnKeyOfThatName() {
        start(Protocol.REDIS, List.of(rig.own(Server.redis()), rig.own(Server.valkey())));
        String tag = "{" + its.get(0) + "}";
        client.call("RPUSH", tag + "list", "kept");
        client.call("SET", tag + "text", "old");
        standIn.call("SET", tag + "text", "another program's", "EX", 500);
        cut(0);

        assertThat(transaction("set " + tag + "text half", "rpush " + tag + "list more"))
                .asString()
                .contains("whole key");
        assertThat(client.call("GET", tag + "text")).isNull();
        assertThat(transaction("set " + tag + "text 9007199254740992", "incr " + tag + "text"))
                .isEqualTo(List.of("OK", 9_007_199_254_740_993L));
        for (String builds : List.of(
                "set %s x nx",
                "set %s x keepttl",
                "set %s x ex 0",
                "set %s x nonsense",
                "getdel %s",
                "expire %s 1",
                "rename " + tag + "text %s",
                "eval return(1) 1 %s",
                "blpop %s 0",
                "watch %s")) {
            assertThat(say(builds.formatted(tag + "list")))
                    .as(builds)
                    .startsWith("-ERR")
                    .contains("ejected");
        }
        assertThat(say("flushall")).startsWith("-ERR s0 is down");
        assertThat(client.call(
                        "MGET",
                        tag + "text",
                        its.get(1),
                        KEYS.stream()
                                .filter(key -> !its.contains(key))
                                .findFirst()
                                .orElseThrow()))
                .isEqualTo(Arrays.asList("9007199254740993", null, "old"));

        mend(0);
        assertThat(client.call("GET", tag + "text")).isEqualTo("9007199254740993");
        assertThat(client.call("LRANGE", tag + "list", 0, -1)).isEqualTo(List.of("kept"));
        assertThat(standIn.call("GET", tag + "text")).isEqualTo("another program's");
        assertThat(protocol.life(standIn, tag + "text")).isBetween(1L, 500L);
    }

    private Object transaction(String... commands) {
        say("multi");
        List.of(commands).forEach(this::say);
        return client.call("EXEC");
    }

    @Test
    void valuesOfEveryTypeAndSizeGoBack() {
        start(Protocol.REDIS);
        cut(0);
        client.call("HELLO", 3);
        List<String> writes = List.of("rpush %s a b", "sadd %s a", "hset %s a b", "zadd %s 1.5 a", "xadd %s 1-1 a b");
        List<Object> dumps = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            transaction("del " + its.get(i), writes.get(i).formatted(its.get(i)), "expire " + its.get(i) + " 900");
            dumps.add(client.call("DUMP", its.get(i)));
        }
        assertThat(client.raw("ZSCORE", its.get(3), "a")).isEqualTo(",1.5\r\n");
        String large = "\u00ff".repeat(3 << 20);
        its.subList(5, 9).forEach(key -> client.call("SET", key, large));

        mend(0);
        for (int i = 0; i < writes.size(); i++) {
            assertThat(owner.call("DUMP", its.get(i))).isNotNull().isEqualTo(dumps.get(i));
            assertThat(protocol.life(owner, its.get(i))).isBetween(800L, 900L);
        }
        its.subList(5, 9)
                .forEach(key -> assertThat(large.equals(owner.call("GET", key))).isTrue());
    }

    @ParameterizedTest
    @EnumSource
    void theHintsOutliveTheirProxy(Protocol protocol) {
        start(protocol);
        cut(0);
        setAll(its.subList(1, 100), "new");
        protocol.delete(client, its.get(0));
        proxy.close();
        startProxy();
        cut(0);
        assertThat(protocol.getAll(client, its.subList(1, 100))).containsOnly("new");

        proxy.close();
        relays.get(0).mend();
        startProxy();
        assertThat(protocol.getAll(client, its.subList(1, 100))).containsOnly("new");
        assertThat(protocol.get(client, its.get(0))).isNull();
        assertThat(protocol.getAll(client, its.subList(100, its.size()))).containsOnly("old");
        awaitNoKeysOfItsOwn();
    }

    @ParameterizedTest
    @EnumSource
    void whileTheStandInIsAwayTheOwnerServesNoOldValueAndLateHintsOverwriteNothing(Protocol protocol) {
        start(protocol);
        cut(0);
        setAll(its.subList(0, 4), "1");
        cut(1);
        mend(0);

        assertThat(protocol.getAll(client, its.subList(0, 5))).containsExactly(null, null, null, null, "old");
        assertThat(say((protocol == Protocol.REDIS ? "incrby " : "incr ") + its.get(0) + " 1"))
                .contains("newest value is on s1");
        setAll(its.subList(1, 2), "newest");
        protocol.delete(client, its.get(2));

        mend(1);
        assertLateHints();
    }

    // memcached cannot say which keys were written meanwhile, so those of all late hints miss.
    private void assertLateHints() {
        assertThat(protocol.getAll(client, its.subList(0, 5)))
                .containsExactly(
                        protocol == Protocol.REDIS
                                ? new String[] {"1", "newest", null, "1", "old"}
                                : new String[] {null, null, null, null, "old"});
        awaitNoKeysOfItsOwn();
    }

    @ParameterizedTest
    @EnumSource
    void norDoTheyIfTheProxyRestartsTooAndAgainBeforeTheyCome(Protocol protocol) {
        start(protocol);
        cut(0);
        setAll(its.subList(0, 4), "1");
        proxy.close();
        relays.get(1).cut();
        relays.get(0).mend();

        startProxy();
        setAll(its.subList(1, 2), "newest");
        protocol.delete(client, its.get(2));
        proxy.close();

        relays.get(1).mend();
        startProxy();
        assertLateHints();
    }

    @ParameterizedTest
    @EnumSource
    void ifTheStandInLosesItsDataTheOldValuesStillGo(Protocol protocol) {
        start(protocol);
        cut(0);
        setAll(its.subList(0, 100), "new");
        servers.get(1).restart();
        Await.until("it stands in again", () -> protocol.set(client, its.get(0), "newest"));

        mend(0);
        assertThat(protocol.get(client, its.get(0))).isEqualTo("newest");
        assertThat(protocol.getAll(client, its.subList(1, 100))).containsOnlyNulls();
        assertThat(protocol.getAll(client, its.subList(100, its.size()))).containsOnly("old");
    }

    @ParameterizedTest
    @EnumSource
    void afterASplitOfTheNetworkNoHintOverwritesALaterWrite(Protocol protocol) {
        start(protocol);
        Relay toStandIn = rig.own(new Relay(servers.get(1).port()));
        Rig.Running beyond = rig.proxy(settings.replace(
                        ":" + relays.get(0).port(), ":" + servers.get(0).port())
                .replace(":" + relays.get(1).port(), ":" + toStandIn.port()));
        toStandIn.cut();
        beyond.awaitMetric("server_ejected", "", 1);
        cut(0);
        setAll(its.subList(0, 2), "earlier");
        long now = System.currentTimeMillis();
        Await.until("a moment has passed", () -> System.currentTimeMillis() > now + 500);
        assertThat(protocol.set(beyond.client(), its.get(0), "later")).isTrue();

        mend(0);
        assertThat(protocol.getAll(client, its.subList(0, 2)))
                .containsExactly(protocol == Protocol.REDIS ? new String[] {"later", "earlier"} : new String[2]);
    }

    @Test
    void anOwnerThatTakesNoWritesServesItsOtherKeysAndGetsTheRestLater() {
        start(Protocol.REDIS);
        cut(0);
        setAll(its.subList(0, 10), "new");
        owner.call("CONFIG", "SET", "min-replicas-to-write", 1);

        mend(0);
        assertThat(protocol.getAll(client, its.subList(0, 10))).containsOnlyNulls();
        assertThat(protocol.getAll(client, its.subList(10, its.size()))).containsOnly("old");
        owner.call("CONFIG", "SET", "min-replicas-to-write", 0);
        Await.until(
                "they are back",
                () -> protocol.getAll(client, its.subList(0, 10)).stream().allMatch("new"::equals));
    }

    @ParameterizedTest
    @EnumSource
    void noHintedKeyMissesWhileTheyGoBackEvenIfTheOwnerStallsMeanwhile(Protocol protocol) {
        start(protocol);
        List<String> many =
                Rig.keys(5000).stream().map(key -> "{" + its.get(0) + "}" + key).toList();
        setAll(many, "old");
        cut(0);
        setAll(many, "new");
        relays.get(0).loseReplyTo(many.get(2500) + (protocol == Protocol.REDIS ? "\r" : " "), () -> {});
        proxy.write(settings + "timeout: 3000\n");
        assertThat(proxy.proxy.reload()).isEmpty();

        relays.get(0).mend();
        Random random = new Random(1);
        Await.until("it serves", () -> {
            boolean back = proxy.metric("server_up", "") == 2;
            int from = random.nextInt(2400);
            assertThat(protocol.getAll(client, many.subList(from, from + 20))).containsOnly("new");
            return back;
        });
        assertThat(protocol.getAll(owner, many)).containsOnly("new");
    }

    @Test
    void spentHintsThatASnapshotBringsBackAreNeitherReadNorHandedBack() {
        Server snapshotting = Server.redis("--dir", rig.folder().toString());
        start(Protocol.REDIS, List.of(rig.own(Server.redis()), rig.own(snapshotting)));
        cut(0);
        setAll(its.subList(1, 10), "spent");
        protocol.delete(client, its.get(0));
        standIn.call("SAVE");
        mend(0);
        Await.until("the owner remembers", () -> protocol.life(owner, OwnKeys.HANDED) > 0);
        setAll(its, "newest");

        proxy.close();
        snapshotting.restart();
        startProxy();
        cut(0);
        assertThat(protocol.getAll(client, its)).containsOnlyNulls();
        mend(0);
        assertThat(protocol.getAll(client, its)).containsOnly("newest");
    }

    @ParameterizedTest
    @EnumSource
    void anotherPoolsServerOfTheSameNameGetsNoneOfThem(Protocol protocol) {
        start(protocol);
        Server namesake = rig.own(protocol.server());
        protocol.setAll(rig.client(namesake), its, "theirs");
        cut(0);
        setAll(its, "new");

        int port = Ports.free();
        String other = "listen: 127.0.0.1:" + port + "\n"
                + settings.replace(":" + relays.get(0).port(), ":" + namesake.port());
        proxy.write(settings + "---\nq:\n" + other.indent(2));
        assertThat(proxy.proxy.reload()).isEmpty();
        assertThat(protocol.getAll(rig.own(new RespClient(port)), its)).containsOnly("theirs");
        relays.get(0).mend();
        proxy.awaitMetric("server_up", "", 4);
        assertThat(protocol.getAll(client, its)).containsOnly("new");
    }

    @Test
    void anEarlyWriteThatFailsOrDoesNothingCancelsNoHint() {
        start(Protocol.REDIS);
        cut(0);
        setAll(its.subList(0, 3), "new");
        cut(1);
        mend(0);
        assertThat(rig.proxy(settings).client().call("EXPIRE", its.get(0), 100)).isEqualTo(0L);
        owner.call("CONFIG", "SET", "maxmemory", 1);
        assertThat(client.text("SET", its.get(1), "refused")).startsWith("-OOM");
        assertThat(client.call("DEL", its.get(2))).isEqualTo(0L);
        owner.call("CONFIG", "SET", "maxmemory", 0);

        mend(1);
        assertThat(protocol.getAll(client, its.subList(0, 3))).containsExactly("new", "new", null);
    }

    @Test
    void aStandInThatIsFullStillServesItsHintedKeysAndHandsThemBack() {
        start(Protocol.REDIS);
        cut(0);
        setAll(its, "new");
        standIn.call("CONFIG", "SET", "maxmemory", 1);

        assertThat(protocol.getAll(client, its)).containsOnly("new");
        assertThat(client.text("SET", its.get(0), "refused")).contains("OOM");
        mend(0);
        assertThat(protocol.getAll(client, its)).containsOnly("new");
    }

    @Test
    void aServerThatLacksACommandDoesNotStandIn() {
        start(
                Protocol.REDIS,
                List.of(rig.own(Server.redis()), rig.own(Server.redis("--rename-command", "RENAME", ""))));
        cut(0);
        assertThat(client.text("SET", its.get(0), "new")).startsWith("-ERR s0 is down");
        mend(0);
        assertThat(protocol.getAll(client, its)).containsOnly("old");
    }

    @Test
    void aMemcachedStandInRunsNoWriteThatItRefusesAndTrustsNothingFromAnEarlierOutage() {
        start(Protocol.MEMCACHED);
        protocol.set(standIn, its.get(0), "5");
        cut(0);
        assertThat(say("incr " + its.get(0) + " 1")).startsWith("SERVER_ERROR");
        assertThat(say("md " + its.get(1) + " Z")).startsWith("CLIENT_ERROR");
        setAll(its.subList(2, 3), "first");
        mend(0);
        setAll(its.subList(2, 3), "second");
        assertThat(protocol.getAll(client, its.subList(0, 2))).containsOnly("old");
        assertThat(protocol.get(standIn, its.get(0))).isEqualTo("5");

        cut(0);
        setAll(its.subList(3, 4), "third");
        assertThat(protocol.getAll(client, its.subList(0, 4))).containsExactly(null, null, null, "third");
    }

    // Frozen: a later release must hand back what this one has left.
    @ParameterizedTest
    @EnumSource
    void hintsOfFormat1AreHandedBack(Protocol protocol) {
        start(protocol);
        proxy.close();
        String address = "127.0.0.1:" + relays.get(0).port();
        long stamp = System.currentTimeMillis() * 1000;
        if (protocol == Protocol.REDIS) {
            standIn.call("ZADD", "ringway:hints:1:s0", stamp, its.get(0), stamp + 1, its.get(1));
            standIn.call("HSET", "ringway:about:1:s0", "address", address, "pool", "p", "seen", stamp, "since", stamp);
            standIn.call("SET", "ringway:hint:1:s0:" + its.get(0), "new");
        } else {
            String outage = "ringway:hints:1:" + UUID.nameUUIDFromBytes(address.getBytes(UTF_8));
            protocol.set(standIn, outage, stamp + " 7");
            Function<String, String> listed = key -> Base64.getEncoder().encodeToString(key.getBytes(UTF_8)) + " ";
            protocol.set(standIn, outage + ":7:63", listed.apply(its.get(0)) + listed.apply(its.get(1)));
            protocol.set(standIn, its.get(0), "new");
        }

        startProxy();
        assertThat(protocol.getAll(client, its.subList(0, 3))).containsExactly("new", null, "old");
    }

    @Test
    void collectionsGoBackToAServerThatCannotReadTheStandInsDumps() {
        start(Protocol.REDIS, List.of(rig.own(Server.redis()), rig.own(Server.valkey())));
        cut(0);
        String many = IntStream.range(0, 2500).mapToObj(i -> " " + i).collect(Collectors.joining());
        List<String> writes = List.of("rpush %s" + many, "sadd %s 007", "hset %s a b", "zadd %s 0.1 a -inf b");
        for (int i = 0; i < writes.size(); i++) {
            transaction("del " + its.get(i), writes.get(i).formatted(its.get(i)), "expire " + its.get(i) + " 900");
        }

        mend(0);
        assertThat(owner.call("LRANGE", its.get(0), 0, -1))
                .isEqualTo(List.of(many.strip().split(" ")));
        assertThat(owner.call("SMEMBERS", its.get(1))).isEqualTo(List.of("007"));
        assertThat(owner.call("HGETALL", its.get(2))).isEqualTo(List.of("a", "b"));
        assertThat(owner.call("ZRANGEBYSCORE", its.get(3), "-inf", "0.1")).isEqualTo(List.of("b", "a"));
        assertThat(protocol.life(owner, its.get(3))).isBetween(800L, 900L);
    }

    @Test
    void anOwnerThatRestartsEmptyIsNotGivenItsSpentHintsAgain() {
        start(Protocol.REDIS);
        cut(0);
        setAll(its, "spent");
        mend(0);
        standIn.call("CONFIG", "SET", "min-replicas-to-write", 1); // So that they cannot be removed.
        setAll(its, "newer");
        cut(0);
        servers.get(0).restart();
        mend(0);
        assertThat(protocol.getAll(client, its)).containsOnlyNulls();
    }

    @Test
    void lateHintsComeFromTheReplicaThatReplacesTheirStandIn() {
        Server primary = rig.own(Server.redis("--repl-diskless-sync-delay", "0"));
        start(Protocol.REDIS, List.of(rig.own(Server.redis()), primary));
        Server replica = rig.own(Server.redis(
                "--replicaof",
                "127.0.0.1",
                "" + primary.port(),
                "--dir",
                rig.folder().toString()));
        RespClient copy = rig.client(replica);
        cut(0);
        setAll(its.subList(0, 2), "hinted");
        Await.until(
                "the replica has them",
                () -> copy.text("ZCARD", OwnKeys.HINTS + "s0").equals("2"));
        cut(1);
        mend(0);
        setAll(its.subList(1, 2), "later");

        copy.call("REPLICAOF", "NO", "ONE");
        proxy.write(settings.replace(":" + relays.get(1).port(), ":" + replica.port()));
        assertThat(proxy.proxy.reload()).isEmpty();
        proxy.awaitMetric("server_up", "", 2);
        assertThat(protocol.getAll(client, its.subList(0, 2))).containsExactly("hinted", "later");
    }

    @Test
    void aChangeOfMemcachedsServersEndsTheHintsSoFar() {
        start(Protocol.MEMCACHED);
        Server third = rig.own(Server.memcached());
        cut(0);
        setAll(its, "first");
        proxy.write(settings + " - " + third.address() + ":1 s2\nchange_step: 0\n");
        proxy.awaitMetric("epoch", "", 4);
        Await.until("the writes are taken", () -> protocol.setAll(client, its, "second") == its.size());
        proxy.write(settings + "change_step: 0\n");
        proxy.awaitMetric("epoch", "", 7);

        assertThat(protocol.getAll(client, its)).doesNotContain("old", "first");
        mend(0);
        assertThat(protocol.getAll(client, its)).doesNotContain("old", "first");
    }

    @Test
    void theHintsFollowTheNameThroughAFailover() {
        start(Protocol.REDIS);
        Server replica = rig.own(Server.redis());
        protocol.setAll(rig.client(replica), its, "old");
        cut(0);
        setAll(its.subList(0, 10), "new");

        proxy.write(settings.replace(" s0", " renamed"));
        assertThat(proxy.proxy.reload().orElseThrow()).contains("s0 must keep its name");
        proxy.write(settings.replace(":" + relays.get(0).port(), ":" + replica.port()));
        assertThat(proxy.proxy.reload()).isEmpty();
        proxy.awaitMetric("server_up", "", 2);
        assertThat(protocol.getAll(client, its.subList(0, 10))).containsOnly("new");
        assertThat(protocol.getAll(client, its.subList(10, its.size()))).containsOnly("old");
    }

    @Test
    void readReplicasServeForEachOtherAndComeBackWhetherOrNotThePoolIsACache() {
        Server primary = rig.own(Server.redis("--repl-diskless-sync-delay", "0"));
        Protocol.REDIS.setAll(rig.client(primary), KEYS, "v");
        List<Server> replicas = rig.servers(
                3,
                () -> Server.redis(
                        "--replicaof",
                        "127.0.0.1",
                        "" + primary.port(),
                        "--dir",
                        rig.folder().toString(),
                        "--dbfilename",
                        Ports.free() + ".rdb"));
        replicas.forEach(replica -> Await.until(
                "it has all", () -> rig.client(replica).text("DBSIZE").equals("600")));
        List<Rig.Running> proxies = List.of(
                rig.proxy("redis: true\nauto_eject_hosts: true\ndistribution: random\n" + Rig.list(replicas)),
                rig.proxy("redis: true\nauto_eject_hosts: true\ncache: true\n" + Rig.list(replicas)));

        for (int dead = 1; dead <= 2; dead++) {
            replicas.get(dead).program().kill();
            for (Rig.Running each : proxies) {
                each.awaitMetric("server_ejected", "", dead);
                assertThat(Protocol.REDIS.getAll(each.client(), KEYS)).containsOnly("v");
            }
        }
        replicas.subList(1, 3).forEach(Server::restart);
        for (Rig.Running each : proxies) {
            each.awaitMetric("server_up", "", 3);
            RespClient reader = each.client();
            Await.until(
                    "all are served",
                    () -> Protocol.REDIS.getAll(reader, KEYS).stream().allMatch("v"::equals));
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoProxiesUnderLoadLoseNoWriteAndServeNoOldValue(Protocol protocol) {
        start(protocol, rig.servers(3, protocol::server));
        List<Rig.Running> proxies = List.of(proxy, rig.proxy(settings));
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong written = new AtomicLong();
        List<Writer> writers = IntStream.range(0, 3)
                .mapToObj(seed -> new Writer(seed, KEYS.subList(100 * seed, 100 * seed + 100), proxies))
                .toList();
        List<CompletableFuture<Void>> running = writers.stream()
                .map(writer -> CompletableFuture.runAsync(
                        () -> {
                            while (!done.get()) {
                                writer.step();
                                written.incrementAndGet();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        Runnable goOn = () -> {
            long before = written.get();
            Await.until(
                    "they go on",
                    () -> written.get() > before + 600 || running.stream().anyMatch(CompletableFuture::isDone));
        };

        for (int victim : List.of(0, 1, 0)) {
            cut(victim);
            goOn.run();
            mend(victim);
            proxies.get(1).awaitMetric("server_up", "", 3);
            goOn.run();
        }
        done.set(true);
        running.forEach(CompletableFuture::join);
        writers.forEach(Writer::checkAll);
    }

    /** The only writer of its keys, so it knows what each may hold. */
    private final class Writer {
        private final Random random;
        private final List<String> keys;
        private final List<RespClient> clients;
        private final Map<String, Set<String>> possible = new HashMap<>();
        private int count;

        Writer(int seed, List<String> keys, List<Rig.Running> proxies) {
            this.keys = keys;
            random = new Random(seed);
            clients = proxies.stream().map(Rig.Running::client).toList();
            keys.forEach(key -> possible.put(key, new HashSet<>(Set.of("old"))));
        }

        void step() {
            String key = keys.get(random.nextInt(keys.size()));
            String value = random.nextInt(5) == 0 ? null : "v" + count++;
            RespClient via = clients.get(random.nextInt(2));
            if (value == null ? protocol.delete(via, key) : protocol.set(via, key, value)) {
                possible.get(key).clear();
            }
            possible.get(key).add(value);

            key = keys.get(random.nextInt(keys.size()));
            String read = protocol.get(clients.get(random.nextInt(2)), key);
            if (read != null && !read.startsWith("-ERR")) {
                assertThat(read).as(key).isIn(possible.get(key));
            }
        }

        void checkAll() {
            keys.forEach(
                    key -> assertThat(protocol.get(clients.get(0), key)).as(key).isIn(possible.get(key)));
        }
    }
}
