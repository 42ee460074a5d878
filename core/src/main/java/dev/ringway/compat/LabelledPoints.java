package dev.ringway.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.Md5;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.internal.Points;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Makes a ring's points by hashing a numbered series of labels for each node. */
final class LabelledPoints {
    /** How many digests ketama makes for a node of average weight. */
    static final int KETAMA_DIGESTS = 40;

    /** How many points a digest can give. */
    static final int KETAMA_WORDS = 4;

    private final Draft draft;
    private final int[] order;
    private final BiFunction<Node, Integer, String> label;

    private interface Hasher {
        void addPoints(Points.Builder points, int node, String label);
    }

    /** Of the nodes with the indexes in {@code order}, the first takes a point that several share. */
    LabelledPoints(Draft draft, int[] order, BiFunction<Node, Integer, String> label) {
        this.draft = draft;
        this.order = order;
        this.label = label;
    }

    /** The order of a {@code TreeMap}, in which the last node put takes a shared point. */
    static int[] lastFirst(Draft draft) {
        int[] active = draft.nodes().active();
        return IntStream.range(0, active.length)
                .map(i -> active[active.length - 1 - i])
                .toArray();
    }

    /** One point a label. {@code labels} gives their number for a node's index. */
    Points hashed(KeyHash hash, IntUnaryOperator labels) {
        return build(labels, 1, (points, node, text) -> points.add(hash.hash(text), node));
    }

    /** Ketama (Jones, 2007): the first {@code words} numbers of each label's MD5. */
    Points ketama(int words, IntUnaryOperator labels) {
        return build(labels, words, (points, node, text) -> {
            byte[] bytes = text.getBytes(UTF_8);
            byte[] digest = Md5.digest(bytes, 0, bytes.length);
            for (int word = 0; word < words; word++) {
                points.add(ForeignHash.position(Md5.word(digest, word)), node);
            }
        });
    }

    /** Ketama with libketama's count, whose rounding in {@code float} gives 25 equal nodes 39 digests each. */
    Points weightedKetama() {
        float total = draft.totalWeight();
        return ketama(KETAMA_WORDS, node ->
                (int) ((float) draft.nodes().node(node).weight() / total * KETAMA_DIGESTS * order.length));
    }

    private Points build(IntUnaryOperator labels, int pointsPerLabel, Hasher hasher) {
        Points.Builder points = new Points.Builder(
                Arrays.stream(order).map(labels).asLongStream().sum() * pointsPerLabel);
        List<Node> pointless = new ArrayList<>();
        List<Node> hidden = new ArrayList<>();
        Set<String> firstLabels = new HashSet<>();
        for (int index : order) {
            Node node = draft.nodes().node(index);
            int count = labels.applyAsInt(index);
            if (count == 0) {
                pointless.add(node);
            } else if (!firstLabels.add(label.apply(node, 0))) {
                hidden.add(node);
            }
            for (int number = 0; number < count; number++) {
                hasher.addPoints(points, index, label.apply(node, number));
            }
        }
        draft.warnOf(pointless, "The weight of %s is so small that it rounds to no points, and gets no keys.");
        draft.warnOf(hidden, "The points of %s lie under those of another node, which has the same address.");
        return points.build();
    }
}
