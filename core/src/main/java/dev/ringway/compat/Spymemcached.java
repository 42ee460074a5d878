package dev.ringway.compat;

import static dev.ringway.compat.LabelledPoints.KETAMA_DIGESTS;
import static dev.ringway.compat.LabelledPoints.KETAMA_WORDS;

import dev.ringway.compat.internal.Crc;
import dev.ringway.compat.internal.Fnv;
import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.JavaHashes;
import dev.ringway.compat.internal.Md5;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** spymemcached 2.12's {@code KetamaNodeLocator}. An address reads as Java prints it: {@code host/ip:port}. */
final class Spymemcached implements Profile {
    private static final Pattern IP = Pattern.compile("[0-9.]+|.*:.*");

    @Override
    public Placement place(Draft draft) {
        boolean ownFormat = draft.options()
                .choice("key_format", "SPYMEMCACHED", "LIBMEMCACHED")
                .equals("SPYMEMCACHED");
        ForeignHash hash = draft.options().choice("hash", "KETAMA_HASH", hashes());
        draft.placeByAddress();
        warnOfDns(draft, ownFormat);
        LabelledPoints points = new LabelledPoints(
                draft,
                LabelledPoints.lastFirst(draft),
                (node, i) -> (ownFormat ? address(node) : libmemcachedLabel(node)) + "-" + i);
        if (draft.options().flag("weighted", false)) {
            return draft.ring(hash, points.weightedKetama());
        }
        draft.ignoreWeights(" without weighted=true");
        return draft.ring(
                hash,
                hash.equals(Md5.FIRST_WORD)
                        ? points.ketama(KETAMA_WORDS, node -> KETAMA_DIGESTS)
                        : points.hashed(hash, node -> KETAMA_WORDS * KETAMA_DIGESTS));
    }

    private static Map<String, ForeignHash> hashes() {
        Map<String, ForeignHash> hashes = new HashMap<>(Map.of(
                "KETAMA_HASH", Md5.FIRST_WORD, "CRC_HASH", Crc.FIFTEEN_BITS, "NATIVE_HASH", JavaHashes.HASH_CODE));
        for (Fnv fnv : Fnv.values()) {
            hashes.put(fnv.name() + "_HASH", fnv.ofChars());
        }
        return hashes;
    }

    private static String address(Node node) {
        return node.address().substring(node.address().startsWith("/") ? 1 : 0);
    }

    private static String libmemcachedLabel(Node node) {
        Address address = Address.of(address(node));
        int slash = address.host().indexOf('/');
        return (slash < 0 ? address : new Address(address.host().substring(0, slash), address.port()))
                .without(Address.MEMCACHED_PORT);
    }

    // Each format needs what only the client's resolver knows: the IP of a host name, or the host name of an IP.
    private static void warnOfDns(Draft draft, boolean ownFormat) {
        draft.warnOf(
                draft.active().stream()
                        .filter(node -> !address(node).contains("/"))
                        .filter(node ->
                                IP.matcher(Address.of(address(node)).host()).matches() != ownFormat)
                        .toList(),
                (ownFormat
                                ? "spymemcached labels a host name together with its IP."
                                : "In this format spymemcached labels an IP by its reverse DNS name, if it has one.")
                        + " To match that, write the address of %s as host/ip:port.");
    }
}
