package dev.ringway.store.transfer;

import dev.ringway.net.transport.Address;
import dev.ringway.store.client.Endpoint;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.client.ServerException.Kind;
import dev.ringway.store.status.Vitals;
import java.util.List;

/** A running store, through whichever of its nodes answers. Each node serves every key, and takes any other's cursor. */
public final class Store implements AutoCloseable {
    final Endpoint endpoint;
    private String cluster;

    /** {@code cluster} is the id that the nodes must have, or empty to take that of the first. */
    public Store(List<Address> nodes, Login login, String cluster) {
        this.cluster = cluster;
        endpoint = new Endpoint(nodes, login, this::recognise);
    }

    private void recognise(RedisLink link) {
        String found = new Vitals(link.info("ringway")).cluster();
        if (found.isEmpty()) {
            throw new ServerException(Kind.LASTING, link.address() + ": it is no node of a Ringway store");
        }
        if (!cluster.isEmpty() && !cluster.equals(found)) {
            throw new ServerException(Kind.LASTING, link.address() + ": it belongs to another store");
        }
        if ("cluster".equals(link.info("server").get("address_kind"))) {
            throw new ServerException(
                    Kind.LASTING,
                    link.address() + ": it is a node's address for cluster clients, which has only some of the keys;"
                            + " give the node's own address");
        }
        cluster = found;
    }

    String cluster() {
        return cluster;
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
