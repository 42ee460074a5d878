package dev.ringway.store;

import dev.ringway.net.transport.Address;
import dev.ringway.store.peer.Protection;
import io.netty.handler.ssl.SslContext;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * How one node runs.
 *
 * @param name its name in the map
 * @param listen where it listens for clients and peers, if not at its address in the map
 * @param clusterPort where it listens for cluster clients, if not at the usual place
 * @param monitor where it also serves its metrics and probes, with no password or TLS
 * @param passwords any one of them admits a client
 * @param secrets any one of them admits a peer, and the node calls with the first
 * @param memory the bytes for RocksDB's write buffers and cache
 * @param diskReserve the free bytes below which values are refused
 */
public record NodeSettings(
        String name,
        Path data,
        Optional<Address> listen,
        Optional<Integer> clusterPort,
        Optional<Address> monitor,
        List<String> passwords,
        List<String> secrets,
        Optional<Encryption> tls,
        long memory,
        OptionalLong diskReserve,
        int maxClients) {
    /** TLS on the node's port, and on its calls to peers. */
    public record Encryption(SslContext accepting, SslContext calling, boolean clientCerts) {}

    /** Returns how the node keeps strangers out. */
    public Set<Protection> protections() {
        Set<Protection> all = EnumSet.noneOf(Protection.class);
        if (!passwords.isEmpty()) {
            all.add(Protection.PASSWORD);
        }
        tls.ifPresent(on -> all.add(Protection.TLS));
        tls.filter(Encryption::clientCerts).ifPresent(on -> all.add(Protection.CLIENT_CERTS));
        return all;
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return name;
    }
}
