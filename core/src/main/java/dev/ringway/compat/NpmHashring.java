package dev.ringway.compat;

import static dev.ringway.compat.LabelledPoints.KETAMA_DIGESTS;
import static dev.ringway.compat.LabelledPoints.KETAMA_WORDS;

import dev.ringway.compat.internal.Md5;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;

/** The npm package hashring 3.2: ketama, counted in {@code double}. */
final class NpmHashring implements Profile {
    @Override
    public Placement place(Draft draft) {
        ProfileOptions options = draft.options();
        int port = options.has("default_port") ? options.number("default_port", 0, 0, 65_535) : -1;
        Topology nodes = draft.nodes();
        double total = draft.active().stream().map(Node::weight).reduce(0.0, Double::sum);
        draft.placeByAddress();
        return draft.ring(
                Md5.FIRST_WORD,
                new LabelledPoints(
                                draft,
                                nodes.active(),
                                (node, i) -> Address.of(node.address()).without(port) + "-" + i)
                        .ketama(words(options), node ->
                                (int) (nodes.node(node).weight() / total * KETAMA_DIGESTS * nodes.activeCount())));
    }

    // As in the package, compatibility overrides replicas.
    private static int words(ProfileOptions options) {
        int replicas = options.has("replicas") || !options.has("compatibility")
                ? options.number("replicas", KETAMA_WORDS, 1, KETAMA_WORDS)
                : KETAMA_WORDS;
        if (!options.has("compatibility")) {
            return replicas;
        }
        return options.choice("compatibility", "ketama", "hash_ring").equals("ketama") ? KETAMA_WORDS : 3;
    }
}
