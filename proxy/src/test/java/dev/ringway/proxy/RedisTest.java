package dev.ringway.proxy;

import static dev.ringway.testing.RespClient.frame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisTest {
    // @ is any key, and # a number. Keys with one tag are on one server.
    private static final List<String> COMMANDS = List.of("""
            set s@ #|get s@|get s@|incr s@|append s@ #|getdel s@|setrange s@ # x|strlen s@|mget s@ s@ h@ s@ s@\
            |mset s@ # s@ # s@ #|mset s@|mset s@ # s@|del s@ h@ s@ l@|unlink z@ e@|exists s@ s@ h@ z@|touch s@ l@\
            |hset h@ # #|hgetall h@|hmget h@ # #|hincrbyfloat h@ # 0.5|rpush l@ # #|lrange l@ 0 -1|lpop l@ 2\
            |sadd e@ #|smembers e@|zadd z@ #.5 #|zrange z@ 0 -1 withscores|zscore z@ #|zpopmin z@|type s@|get h@\
            |rpush {t}a #|lmove {t}a {t}b left right|blpop {t}b {t}a {t}c 0.001|sort {t}b store {t}c|pfadd p@ #\
            |zadd {t}y # #|zunionstore {t}z 2 {t}y {t}z|zrange {t}z 0 -1|xadd x@ #-# a b|xread streams x@ 0\
            |geoadd g@ # # #|geopos g@ #|setbit b@ # 1|bitcount b@|object encoding z@|eval return(KEYS) 1 s@|dbsize\
            |ping|echo #|get|nonsense #|multi|exec|exec|exec|discard""".split("\\|", -1));

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Server> servers = rig.servers(3, Server::redis);

    private Rig.Running proxy(String settings) {
        return rig.proxy("redis: true\nhash_tag: '{}'\n" + settings + Rig.list(servers));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aRandomPipelineGetsTheBytesThatOneServerWouldGive(int protocol) {
        RespClient ours = proxy("cache: true\n").client();
        RespClient real = rig.client(rig.own(Server.redis()));
        ours.call("HELLO", protocol);
        real.call("HELLO", protocol);
        Random random = new Random(protocol);
        for (int batch = 0; batch < 40; batch++) {
            List<String> lines = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                String line = Pattern.compile("[@#]")
                        .matcher(COMMANDS.get(random.nextInt(COMMANDS.size())))
                        .replaceAll(any -> "" + random.nextInt(12) * 7);
                lines.addAll(line.equals("multi") ? List.of("discard", line) : List.of(line));
            }
            String requests = String.join("\r\n", lines) + "\r\n";
            // Redis checks that MSET has pairs only when it runs it, and then goes on with the transaction.
            requests = requests.replaceAll("mset \\w+ \\d+ \\w+\r\n", "ping\r\n");
            ours.write(requests);
            real.write(requests);
            lines.forEach(line -> assertThat(ours.readRaw()).as(line).isEqualTo(real.readRaw()));
        }
    }

    @Test
    void largeValuesAndLongPipelinesKeepTheirOrder() {
        RespClient client = proxy("").client();
        List<String> keys = Rig.keys(40);
        keys.forEach(key -> client.send("SET", key, key.repeat(30_000)));
        keys.forEach(key -> assertThat(client.readValue()).isEqualTo("OK"));
        keys.forEach(key -> client.send("GET", key));
        keys.forEach(key -> assertThat(client.readValue()).isEqualTo(key.repeat(30_000)));
        client.write("incr a\r\nincr bb\r\nincr cccccc\r\n".repeat(20_000));
        for (long i = 0; i < 60_000; i++) {
            assertThat(client.readValue()).isEqualTo(i / 3 + 1);
        }
    }

    @Test
    void listingsCoverThePoolAndAFlushKeepsToItsDatabase() {
        RespClient client = proxy("redis_db: 2\n").client();
        RespClient server = rig.client(servers.get(0));
        server.call("SET", "another's", "data");
        List<String> keys = Rig.keys(500);
        Protocol.REDIS.setAll(client, keys, "v");
        assertThat(client.call("DBSIZE")).isEqualTo(500L);
        assertThat(new HashSet<Object>((List<?>) client.call("KEYS", "key:*"))).isEqualTo(Set.copyOf(keys));
        assertThat(keys).contains(client.text("RANDOMKEY"));
        Set<Object> scanned = new HashSet<>();
        Object cursor = "0";
        do {
            List<?> page = (List<?>) client.call("SCAN", cursor, "MATCH", "key:*", "COUNT", 30);
            cursor = page.get(0);
            scanned.addAll((List<?>) page.get(1));
        } while (!cursor.equals("0"));
        assertThat(scanned).isEqualTo(Set.copyOf(keys));
        assertThat(client.call("FLUSHALL", "ASYNC")).isEqualTo("OK");
        assertThat(client.call("DBSIZE")).isEqualTo(0L);
        assertThat(server.call("GET", "another's")).isEqualTo("data");
    }

    @Test
    void aScriptIsLoadedEverywhere() {
        RespClient client = proxy("").client();
        String sha = client.text("SCRIPT", "LOAD", "return redis.call('incrby', KEYS[1], ARGV[1])");
        Rig.keys(20)
                .forEach(key ->
                        assertThat(client.call("EVALSHA", sha, 1, key, 5)).isEqualTo(5L));
        assertThat(client.call("SCRIPT", "EXISTS", sha, "0")).isEqualTo(List.of(1L, 0L));
        rig.client(servers.get(1)).call("SCRIPT", "FLUSH");
        assertThat(client.call("SCRIPT", "EXISTS", sha)).isEqualTo(List.of(0L));
    }

    @Test
    void whatCannotWorkIsRefusedOnAnOpenConnection() {
        Rig.Running proxy = proxy("");
        RespClient client = proxy.client();
        String here = proxy.keysOf(servers.get(0), Rig.keys(200)).get(0);
        String there = proxy.keysOf(servers.get(1), Rig.keys(200)).get(0);
        for (String line :
                List.of("subscribe a", "config get x", "shutdown", "move a 1", "sort a by w*", "copy a b db 1")) {
            assertThat(client.text((Object[]) line.split(" "))).contains("cannot work through the proxy");
        }
        assertThat(client.text("EVAL", "return 1", 0)).contains("at least one key");
        assertThat(client.text("RENAME", here, there)).startsWith("-CROSSSLOT");
        assertThat(client.text("MSETNX", here, 1, there, 1)).startsWith("-CROSSSLOT");
        assertThat(client.text("WATCH", here, there)).startsWith("-CROSSSLOT");
        client.call("UNWATCH");
        for (List<String> second : List.of(List.of("SET", there, "1"), List.of("RENAME", here, there))) {
            List<Object> replies =
                    client.pipeline(List.of(List.of("MULTI"), List.of("SET", here, 1), second, List.of("EXEC")));
            assertThat(replies.get(3)).asString().contains("CROSSSLOT");
        }
        assertThat(client.call("DBSIZE")).isEqualTo(0L);
    }

    @Test
    void aWatchSeesAnotherClientsWriteAndNotItsOwnEarlierOne() {
        Rig.Running proxy = proxy("");
        RespClient client = proxy.client();
        List<List<?>> transaction =
                List.of(List.of("MULTI"), List.of("INCR", "n"), List.of("EXEC"), List.of("GET", "n"));
        client.pipeline(List.of(List.of("SET", "n", 1), List.of("WATCH", "n")));
        assertThat(client.pipeline(transaction)).endsWith(List.of(2L), "2");
        client.call("WATCH", "n");
        proxy.client().call("SET", "n", 10);
        assertThat(client.pipeline(transaction)).endsWith(null, "10");
        client.pipeline(List.of(List.of("WATCH", "n"), List.of("UNWATCH"), List.of("INCR", "n")));
        assertThat(client.pipeline(transaction)).endsWith(List.of(12L), "12");
    }

    @Test
    void aBlockedClientHoldsUpNoOtherAndPopsNothingOnceItHasGone() {
        Rig.Running proxy = proxy("");
        RespClient other = proxy.client();
        RespClient gone = proxy.client();
        gone.send("BLPOP", "queue", 0);
        awaitBlocked(1);
        gone.close();
        awaitBlocked(0);
        RespClient waiting = proxy.client();
        waiting.write(frame("BLPOP", "queue", 0) + frame("LLEN", "queue"));
        awaitBlocked(1);
        other.call("RPUSH", "queue", "a", "b");
        assertThat(waiting.readValue()).isEqualTo(List.of("queue", "a"));
        assertThat(waiting.readValue()).isEqualTo(1L);
    }

    private void awaitBlocked(int count) {
        List<RespClient> direct = servers.stream().map(rig::client).toList();
        Await.until(
                count + " are blocked",
                () -> count
                        == direct.stream()
                                .filter(server -> server.text("INFO", "clients").contains("blocked_clients:1"))
                                .count());
    }

    @Test
    void identicalReadsShareARequestButNeverAcrossAWrite() {
        Rig.Running proxy = proxy("cache: true\n");
        RespClient client = proxy.client();
        client.pipeline(List.of(List.of("SET", "hot", "old"), List.of("HSET", "{hot}h", "a", 1, "b", 2)));
        client.write("get hot\r\n".repeat(10) + "set hot new\r\n" + "get hot\r\n".repeat(10));
        for (int i = 0; i < 21; i++) {
            assertThat(client.readValue()).isEqualTo(i < 10 ? "old" : i == 10 ? "OK" : "new");
        }
        assertThat(proxy.metric("server_shared_reads_total", "")).isEqualTo(18);
        assertThat(client.pipeline(List.of(List.of("HGET", "{hot}h", "a"), List.of("HGET", "{hot}h", "b"))))
                .containsExactly("1", "2");
    }

    @Test
    void missesAreWhatRedisAnswersForAnAbsentKey() {
        Rig.Running proxy = proxy("cache: true\n");
        RespClient real = rig.client(rig.own(Server.redis()));
        RespClient client = proxy.client();
        servers.forEach(server -> server.program().kill());
        proxy.awaitMetric("server_up", "", 0);
        for (int protocol : List.of(2, 3)) {
            List.of(real, client).forEach(each -> each.call("HELLO", protocol));
            for (String line : """
                    get k|mget k a b|exists k a b|touch k|strlen k|getrange k 0 1|getbit k 1|bitcount k|pfcount k|ttl k\
                    |pttl k|expiretime k|type k|dump k|hget k a|hmget k a b|hgetall k|hkeys k|hvals k|hlen k|hexists k a\
                    |hstrlen k a|hrandfield k|hrandfield k 2|hscan k 0|llen k|lindex k 0|lrange k 0 1|lpos k a|scard k\
                    |smembers k|sismember k a|smismember k a b|sunion k|srandmember k|srandmember k 2|sscan k 0|zcard k\
                    |zscore k a|zmscore k a b|zrank k a|zcount k 0 1|zrange k 0 1|zunion 1 k|zrandmember k 2|xlen k\
                    |xrange k - +|geopos k a|geohash k a|geodist k a b|sort_ro k""".split("\\|", -1)) {
                Object[] words = line.split(" ", -1);
                assertThat(client.raw(words)).as(line + " in RESP" + protocol).isEqualTo(real.raw(words));
            }
        }
        assertThat(client.pipeline(Collections.nCopies(2, List.of("SET", "k", "v"))))
                .allMatch(reply -> reply.toString().matches("-ERR s\\d+ is down: .*"));
    }
}
