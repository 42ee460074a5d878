package dev.ringway.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfilesTest {
    static final List<String> ALL = List.of(
            "twemproxy",
            "twemproxy hash=crc16",
            "twemproxy hash=md5 hash_tag={}",
            "twemproxy hash=jenkins distribution=modula",
            "twemproxy hash=hsieh",
            "redis-cluster",
            "cassandra num_tokens=4",
            "kafka",
            "spymemcached hash=FNV1_32_HASH",
            "libmemcached distribution=ketama",
            "libmemcached hash=murmur",
            "nginx down=10.0.0.2:11211",
            "haproxy",
            "haproxy hash=wt6 ids=9,auto,1,4,auto",
            "guava-jump key_hash=murmur3_32_fixed",
            "ex-hash-ring replicas=3",
            "npm-hashring compatibility=hash_ring",
            "treemap sign=abs points=5");

    private static final Topology FIVE = nodes("10.0.0.%d:11211", 5);

    @ParameterizedTest
    @FieldSource("ALL")
    void sharesAreThoseOfRealKeys(String scheme) {
        Placement placement = place(scheme, FIVE);
        Ownership.Tally tally = new Ownership.Tally(placement, 1);
        new Random(1).longs(30_000).forEach(number -> tally.accept("user:" + number, 1));

        Ownership measured = tally.result();
        assertThat(measured.share(0)).isPositive();
        if (placement.ranges().isPresent()) {
            for (int node = 0; node < FIVE.size(); node++) {
                assertThat(Ownership.of(placement).share(node)).isCloseTo(measured.share(node), within(0.012));
            }
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void schemeAndNodesRebuildAChangedPlacement(String scheme) {
        Placement changed = place(scheme, FIVE)
                .with(FIVE.without("10.0.0.2:11211").with(Node.of("h:1")).with(Node.of("h:2")));
        Placement rebuilt = Profiles.of(changed.scheme(), changed.topology());

        assertThat(rebuilt.scheme()).isEqualTo(changed.scheme());
        List<String> keys = IntStream.range(0, 2000).mapToObj(i -> "key" + i).toList();
        assertThat(rebuilt.owners(keys))
                .isEqualTo(changed.owners(keys))
                .extracting(Node::name)
                .contains("h:2");
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void aKeyHashesAlikeAsTextAndWithinABuffer(String scheme) {
        KeyHash hash = place(scheme, FIVE).keyHash();
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            int[] characters = random.ints(i % 75, 0, i % 7 == 0 ? 0x800 : i % 7 == 1 ? 0x100 : 0x7b + i % 7)
                    .toArray();
            String key = new String(characters, 0, characters.length);
            byte[] padded = ("{é}" + key + "}ÿ").getBytes(UTF_8);
            assertThat(hash.hash(padded, 4, padded.length - 7))
                    .as(key)
                    .isEqualTo(hash.hash(key))
                    .isEqualTo(hash.hash(key.getBytes(UTF_8)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "twemproxy hash=crc32",
                "spymemcached hash=CRC_HASH",
                "treemap hash=hashcode",
                "haproxy hash=djb2"
            })
    void aHashThatLeavesPartsOfTheCircleEmptyGivesNoRanges(String scheme) {
        assertThat(place(scheme, FIVE).ranges()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ex-hash-ring                                       | node%d | 12 | no fixed owner for the 3.5% of keys
            nginx down=h1,h2,h3,h4,h5,h6,h7,h8,h9              | h%d    | 10 | falls back to round robin
            libmemcached distribution=ketama_weighted hash=crc | h%d    | 3  | nearly all keys go to
            spymemcached                                       | h%d:1  | 2  | write the address of h1:1, h2:1 as host/ip:port
            spymemcached key_format=LIBMEMCACHED               | 10.0.0.%d:1 | 2 | reverse DNS
            cassandra num_tokens=1 replication_factor=3        | h%d    | 2  | only 2 nodes
            """)
    void warnsWhereTheSystemHasNoFixedAnswerOrAHarmfulOne(String scheme, String names, int count, String warning) {
        assertThat(place(scheme, nodes(names, count)).warnings()).anyMatch(text -> text.contains(warning));
    }

    @ParameterizedTest
    @ValueSource(strings = {"twemproxy", "ex-hash-ring", "nginx", "haproxy", "npm-hashring", "libmemcached", "treemap"})
    void aSoundPlacementHasNoWarnings(String scheme) {
        assertThat(place(scheme, FIVE).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            twemproxy distribution=random            | distribution is 'random'
            libmemcached distribution=ketama_spy     | distribution is 'ketama_spy'
            npm-hashring vnodes=80                   | no option 'vnodes'
            npm-hashring replicas=5                  | from 1 to 4
            nginx down=nobody                        | there is no node named nobody
            haproxy ids=1,2                          | for each of the 5 nodes
            haproxy ids=1,2,3,4,4                    | a distinct number
            haproxy ids=1,2,3,4,1048577              | give the same points
            cassandra                                | 10.0.0.1:11211 has none
            cassandra strategy=EverywhereStrategy    | strategy is 'EverywhereStrategy'
            kafka partitions=12                      | left out or 5
            treemap points=50000000                  | the limit is 50000000
            """)
    void refusesWhatItDoesNotModel(String scheme, String message) {
        assertThatThrownBy(() -> place(scheme, FIVE))
                .isInstanceOf(PlacementException.class)
                .hasMessageContaining(message);
    }

    @Test
    void haproxyIdsStayWithTheirServers() {
        Placement before = place("haproxy ids=1,2,3,4,5", FIVE);
        Placement after = before.with(FIVE.without("10.0.0.1:11211"));

        assertThat(Movement.between(before, after).flows())
                .allMatch(flow -> flow.from().equals(FIVE.node(0)));
        assertThat(after.warnings()).isEmpty();
    }

    @Test
    void haproxyFailsOverAsIfTheServerHadLeft() {
        Placement all = place("haproxy", FIVE);
        Placement rest = all.with(FIVE.withWeight("10.0.0.3:11211", 0));
        Ranges ranges = all.ranges().orElseThrow();

        new Random(1).ints(5000).mapToLong(hash -> (long) hash << 32).forEach(position -> {
            // A whole range fails over alike, so its end can stand for it.
            for (long asked : new long[] {position, ranges.end(ranges.at(position))}) {
                int[] offered = {-1};
                all.offerCandidates(asked, node -> {
                    offered[0] = node;
                    return node != 2;
                });
                assertThat(offered[0]).isEqualTo(rest.ownerIndexAt(position));
            }
        });
    }

    @Test
    void aServerThatIsDownHasNoFairShare() {
        Ownership ownership = Ownership.of(place("nginx down=10.0.0.1:11211", FIVE));

        assertThat(ownership.fairShare(0)).isZero();
        assertThat(ownership.fairShare(1)).isEqualTo(0.25);
    }

    @Test
    void kafkasPartitionIsTheRemainderForAnyCount() {
        Random random = new Random(1);
        for (int count : new int[] {1, 2, 3, 7, 12, 64, 1009, 65_537, 999_983}) {
            IntStream edges = IntStream.of(0, 1, 2, count - 1, count, count + 1, -1, Integer.MAX_VALUE / count * count);
            LongToIntFunction partition = new Kafka().numberBelow(count);
            IntStream.concat(edges, random.ints(2000))
                    .forEach(hash -> assertThat(partition.applyAsInt((long) hash << 32))
                            .isEqualTo((hash & Integer.MAX_VALUE) % count));
        }
    }

    @Test
    void aNewRedisClusterDealsItsSlotsAsRedisCliDoes() {
        Placement cluster = place("redis-cluster", nodes("m%d", 3));

        assertThat(IntStream.of(5460, 5461, 10_922, 10_923).map(slot -> cluster.ownerIndexAt((long) slot << 50)))
                .containsExactly(0, 1, 1, 2);
    }

    @Test
    void networkTopologyStrategyAgreesWithAPlainWalk() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            int racks = 1 + random.nextInt(5);
            TreeMap<Long, Node> ring = new TreeMap<>();
            List<Node> nodes = new ArrayList<>();
            for (int i = random.nextInt(24); i >= 0; i--) {
                Node node = Node.of("n" + i)
                        .withRack("r" + random.nextInt(racks))
                        .withTokens(random.longs(3).toArray());
                node.tokens().forEach(token -> ring.put(token, node));
                nodes.add(node);
            }
            int factor = 1 + random.nextInt(nodes.size());
            Placement placement = place("cassandra replication_factor=" + factor, Topology.of(nodes));

            for (long token : ring.keySet()) {
                assertThat(placement.replicasAt(token, factor)).isEqualTo(walk(ring, token, factor));
            }
        }
    }

    private static List<Node> walk(NavigableMap<Long, Node> ring, long token, int factor) {
        List<Node> met = new ArrayList<>(ring.tailMap(token).values());
        met.addAll(ring.values());
        long repeats = factor - met.stream().map(Node::rack).distinct().count();
        Set<String> racks = new HashSet<>();
        List<Node> replicas = new ArrayList<>();
        for (Node node : met) {
            if (replicas.size() < factor && !replicas.contains(node) && (racks.add(node.rack()) || repeats-- > 0)) {
                replicas.add(node);
            }
        }
        return replicas;
    }

    private static Topology nodes(String names, int count) {
        return Topology.named(
                IntStream.rangeClosed(1, count).mapToObj(names::formatted).toArray(String[]::new));
    }

    private static Placement place(String words, Topology nodes) {
        List<String> parts = Arrays.asList(words.split("[ =]", -1));
        Scheme scheme = Scheme.of(parts.get(0));
        for (int i = 1; i < parts.size(); i += 2) {
            scheme = scheme.with(parts.get(i), parts.get(i + 1));
        }
        return Profiles.of(scheme, nodes);
    }
}
