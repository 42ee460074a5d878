package dev.ringway.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeMapRingTest {
    // Without a separator, n1 and n11 share labels, and the later put wins.
    private static final List<String> LABELS = List.of("{name}#{i}", "{name}{i}", "{i}-{address}", "VN{i}&&{name}{}");

    @ParameterizedTest
    @ValueSource(strings = {"fnv1a", "murmur3", "murmur3_128", "md5", "md5_le", "crc32", "hashcode"})
    void agreesWithALiteralTreeMap(String hash) throws NoSuchAlgorithmException {
        Random random = new Random(1);
        for (int round = 0; round < 12; round++) {
            String label = LABELS.get(round % 4);
            String sign = List.of("keep", "abs", "mask").get(round % 3);
            int points = 1 + random.nextInt(60);
            int first = random.nextInt(2);
            List<Node> nodes = IntStream.range(0, 14)
                    .mapToObj(i -> Node.of("n" + i).withAddress("hôte:" + i).withWeight(random.nextInt(3)))
                    .toList();
            TreeMap<Long, Node> ring = new TreeMap<>();
            for (Node node : nodes) {
                for (int i = first; i < first + points * node.weight(); i++) {
                    String text = label.replace("{name}", node.name())
                            .replace("{address}", node.address())
                            .replace("{i}", "" + i);
                    ring.put(position(hash, sign, text), node);
                }
            }
            Placement placement = Profiles.of(
                    new Scheme("treemap", Map.of("hash", hash, "label", label, "sign", sign))
                            .with("points", points)
                            .with("first", first),
                    Topology.of(nodes));

            for (int i = 0; i < 500; i++) {
                String key = i < 200 ? "n" + i : "clé🔑".repeat(i % 3) + random.nextLong();
                Map.Entry<Long, Node> next = ring.ceilingEntry(position(hash, sign, key));
                assertThat(placement.owner(key))
                        .as("%s in %s", key, placement)
                        .isEqualTo((next == null ? ring.firstEntry() : next).getValue());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{name}", "node-{i}", "{name}-{index}-{i}"})
    void aLabelMustTellNodesAndPointsApart(String label) {
        assertThatThrownBy(() -> Profiles.of(Scheme.of("treemap").with("label", label), Topology.named("a")))
                .hasMessageContaining("treemap's option label");
    }

    private static long position(String hash, String sign, String text) throws NoSuchAlgorithmException {
        long value = hash(hash, text);
        long mask = hash.equals("md5") || hash.equals("murmur3_128") ? Long.MAX_VALUE : Integer.MAX_VALUE;
        return sign.equals("abs") ? Math.abs(value) : sign.equals("mask") ? value & mask : value;
    }

    private static long hash(String hash, String text) throws NoSuchAlgorithmException {
        byte[] bytes = text.getBytes(UTF_8);
        ByteBuffer digest = ByteBuffer.wrap(MessageDigest.getInstance("MD5").digest(bytes));
        CRC32 crc = new CRC32();
        crc.update(bytes);
        int fnv = 0x811c9dc5;
        for (byte value : bytes) {
            fnv = (fnv ^ (value & 0xff)) * 16_777_619;
        }
        return switch (hash) {
            case "fnv1a" -> fnv;
            case "murmur3" -> Hashing.murmur3_32().hashBytesToInt(bytes);
            case "murmur3_128" -> Hashing.murmur3_128().hashBytesToLong(bytes);
            case "md5" -> digest.getLong();
            case "md5_le" -> digest.order(ByteOrder.LITTLE_ENDIAN).getInt();
            case "crc32" -> (int) crc.getValue();
            default -> text.hashCode();
        };
    }
}
