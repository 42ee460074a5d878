package dev.ringway.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.compat.internal.Crc;
import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.MemcachedHashes;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** twemproxy 0.5. A node whose name is its address counts as unnamed, unless the option {@code named} lists it. */
final class Twemproxy implements Profile {
    // twemproxy cuts a longer label, with its number, at a length that differs between releases.
    private static final int LONGEST_LABEL = 260;

    @Override
    public Placement place(Draft draft) {
        boolean ketama =
                draft.options().choice("distribution", "ketama", "modula").equals("ketama");
        KeyHash hash = draft.options().tagged(keyHash(draft.options()));
        Set<String> named = NodeNames.read(draft, "named");
        Map<String, String> labels = new HashMap<>();
        draft.active().forEach(node -> labels.put(node.name(), label(node, named)));
        int[] order = sortByLabel(draft, labels);
        if (ketama) {
            return draft.ring(
                    hash,
                    new LabelledPoints(draft, order, (node, i) -> labels.get(node.name()) + "-" + i).weightedKetama());
        }
        int total = draft.totalWeight();
        return new Formula(draft.finish(hash), new Modula(order, node -> draft.wholeWeight(node, total)));
    }

    @Override
    public Placement follow(Placement before, Topology next) {
        return place(new Draft(this, NodeNames.keepPresent(before.scheme(), "named", next), next));
    }

    private static KeyHash keyHash(ProfileOptions options) {
        Map<String, ForeignHash> hashes = MemcachedHashes.byName();
        hashes.putAll(Map.of("crc16", Crc.UNCUT_16, "crc32", Crc.FIFTEEN_BITS, "crc32a", Crc.STANDARD));
        ForeignHash hash = options.choice("hash", "fnv1a_64", hashes);
        // twemproxy does not hash the empty key.
        return ForeignHash.of(
                hash.name() + "-twemproxy",
                hash.spread(),
                (key, offset, length) -> length == 0 ? 0 : hash.hash(key, offset, length));
    }

    private static String label(Node node, Set<String> named) {
        if (!node.name().equals(node.address()) || named.contains(node.name())) {
            return node.name();
        }
        if (node.name().matches("[^:]+:[0-9]+:[0-9]+( .*)?")) {
            throw new PlacementException(
                    node,
                    node + " reads like a line of nutcracker.yml; give the name or host:port, and the weight apart");
        }
        // A socket's label is its path and the colon before the port that it lacks.
        return node.address().startsWith("/")
                ? node.address() + ":"
                : Address.of(node.address()).without(Address.MEMCACHED_PORT);
    }

    private static int[] sortByLabel(Draft draft, Map<String, String> labels) {
        Map<byte[], Integer> sorted = new TreeMap<>(
                Comparator.<byte[]>comparingInt(label -> label.length).thenComparing(Arrays::compareUnsigned));
        for (Node node : draft.active()) {
            byte[] label = String.valueOf(labels.get(node.name())).getBytes(UTF_8);
            if (label.length > LONGEST_LABEL) {
                throw new PlacementException(node, "twemproxy takes names of up to " + LONGEST_LABEL + " bytes");
            }
            Integer twin = sorted.put(label, draft.nodes().indexOf(node.name()));
            if (twin != null) {
                throw new PlacementException(
                        node, "to twemproxy, " + draft.nodes().node(twin) + " and " + node + " have the same name");
            }
        }
        return sorted.values().stream().mapToInt(Integer::intValue).toArray();
    }
}
