package dev.ringway.storetests;

import static dev.ringway.storetests.SharedCluster.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValkeyAgreementTest {
    private static final Pattern INTEGER = Pattern.compile("(?m)^:(\\d{6,15})$");
    private static final int BATCH = 60;

    @AutoClose
    private static final Server VALKEY = Server.valkey("--databases", "1");

    /** {@code -Dfuzz.scale} and {@code -Dfuzz.seed} make it longer and other. */
    @ParameterizedTest
    @CsvSource({"2, 1", "3, 2", "2, 3", "3, 3"})
    void randomCommandsGetValkeysRepliesByteForByte(int protocol, int node) {
        RandomCommands commands = new RandomCommands(100 * Long.getLong("fuzz.seed", 1) + 10L * protocol + node);
        Map<String, String> differences = new TreeMap<>();
        try (RespClient ours = STORE.client(node);
                RespClient valkey = new RespClient(VALKEY.port())) {
            ours.call("hello", protocol);
            valkey.call("hello", protocol);
            for (int round = 0; round < 100 * Integer.getInteger("fuzz.scale", 1); round++) {
                List<List<String>> batch = new ArrayList<>(List.of(
                        List.of("discard"), List.of("unwatch"), List.of("del", "{t}a", "{t}b", "{t}c", "{t}d")));
                int preamble = batch.size();
                Stream.generate(commands::next).limit(BATCH).forEach(batch::add);
                List<String> expected = replies(valkey, batch);
                List<String> actual = replies(ours, batch);
                IntStream.range(preamble, batch.size())
                        .filter(at -> !agree(actual.get(at), expected.get(at)))
                        .findFirst()
                        .ifPresent(at -> differences.putIfAbsent(
                                batch.get(at).get(0),
                                "%s gave %s, not %s, after %s"
                                        .formatted(
                                                batch.get(at),
                                                actual.get(at),
                                                expected.get(at),
                                                batch.subList(Math.max(0, at - 12), at))
                                        .replace("\r\n", "~")));
            }
        }
        assertThat(String.join("\n", differences.values())).isEmpty();
    }

    private static List<String> replies(RespClient server, List<List<String>> batch) {
        server.write(batch.stream()
                .map(command -> RespClient.frame(command.toArray()))
                .reduce("", String::concat));
        return Stream.generate(server::readRaw).limit(batch.size()).toList();
    }

    /** The two servers read their clocks at different moments, so only a time may differ, and only by that much. */
    private static boolean agree(String ours, String valkeys) {
        if (ours.contains("too long for LCS")) {
            return true; // A stated limit, which two of the largest floats pass.
        }
        Matcher one = INTEGER.matcher(ours);
        Matcher other = INTEGER.matcher(valkeys);
        while (one.find() && other.find()) {
            if (Math.abs(Long.parseLong(one.group(1)) - Long.parseLong(other.group(1))) > 30_000) {
                return false;
            }
        }
        return one.replaceAll(":time").equals(other.replaceAll(":time"));
    }

    @Test
    void deadlinesAreReportedExactly() {
        try (RespClient ours = STORE.client(1)) {
            ours.call("set", "exact", 1, "pxat", 99_000_000_000_500L);
            assertThat(ours.call("pexpiretime", "exact")).isEqualTo(99_000_000_000_500L);
            assertThat(ours.call("expiretime", "exact")).isEqualTo(99_000_000_001L);
            ours.call("expire", "exact", 1000);
            assertThat((Long) ours.call("ttl", "exact")).isBetween(900L, 1000L);
        }
    }

    @Test
    void dumpsGoBothWaysInEveryEncoding() {
        Random random = new Random(1);
        List<String> values =
                new ArrayList<>(List.of("", "0", "127", "-1", "4095", "-4096", "32767", "-8388608", "007"));
        values.addAll(
                List.of("2147483647", "-9223372036854775808", "x".repeat(64), "ab".repeat(3000), "y".repeat(70_000)));
        values.add(random.ints(20_000, 0, 256)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString());
        try (RespClient ours = STORE.client(2);
                RespClient valkey = new RespClient(VALKEY.port())) {
            for (String value : values) {
                valkey.call("set", "dumped", value);
                roundTrip(valkey, ours, "get");
            }
            for (int longestPacked : new int[] {0, 100_000}) {
                valkey.call("config", "set", "hash-max-listpack-value", longestPacked);
                valkey.call("del", "dumped");
                values.forEach(value -> valkey.call("hset", "dumped", value, value));
                roundTrip(valkey, ours, "hgetall");
            }
            valkey.call("config", "set", "hash-max-listpack-value", 64);
            valkey.call("rpush", "list", "a");
            assertThat(ours.text("restore", "list", 0, valkey.text("dump", "list")))
                    .startsWith("-ERR Ringway stores only strings");
        }
    }

    private static void roundTrip(RespClient valkey, RespClient ours, String read) {
        List<String> expected = sorted(valkey.call(read, "dumped"));
        assertThat(ours.text("restore", "dumped", 0, valkey.text("dump", "dumped"), "replace"))
                .isEqualTo("OK");
        assertThat(sorted(ours.call(read, "dumped"))).isEqualTo(expected);
        assertThat(valkey.text("restore", "back", 0, ours.text("dump", "dumped"), "replace"))
                .isEqualTo("OK");
        assertThat(sorted(valkey.call(read, "back"))).isEqualTo(expected);
    }

    private static List<String> sorted(Object reply) {
        return reply instanceof List<?> items
                ? items.stream().map(String::valueOf).sorted().toList()
                : List.of((String) reply);
    }
}
