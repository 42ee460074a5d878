package dev.ringway.store.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.transport.Address;
import dev.ringway.replication.data.FormatException;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.route.Directory.Listing;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each member listens for cluster clients. Members tell each other when a link opens. For the node's loop. */
public final class ClusterAddresses {
    private final Mesh mesh;
    private final Map<Long, Address> known = new HashMap<>();

    public ClusterAddresses(Mesh mesh) {
        this.mesh = mesh;
        mesh.on(Kind.CLUSTER_ADDRESS, (link, payload) -> {
            String address = UTF_8.decode(payload).toString();
            if (!Address.isHostAndPort(address)) {
                throw new FormatException("its address for cluster clients is not host:port");
            }
            known.put(link.member(), Address.parse(address));
        });
    }

    /** Gives this node's own address to its clients, and to each peer that it links with from now on. */
    public void announce(long self, Address address) {
        known.put(self, address);
        mesh.greetWith(Kind.CLUSTER_ADDRESS, address.toString().getBytes(UTF_8));
    }

    /** Returns whether the member has said where it listens. */
    public boolean knows(long member) {
        return known.containsKey(member);
    }

    /** Returns whether any node has said that it has no second address, by naming the one in the map. */
    public boolean anyLacksOne(Directory directory) {
        return directory.all().stream().anyMatch(node -> node.address().equals(of(node)));
    }

    /** Returns the node's address for cluster clients, if it has named one. */
    public @Nullable Address of(Listing node) {
        return known.get(node.member().id());
    }
}
