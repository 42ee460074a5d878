package dev.ringway.store.route;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.hash.SplitMix;
import dev.ringway.net.transport.Address;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The members of one map, as Redis Cluster clients know them. Immutable. */
public final class Directory {
    private final ClusterMap map;
    private final Map<Long, Listing> listings = new LinkedHashMap<>();

    /** {@code nodeId} is the 40 hex digits that clients expect. */
    public record Listing(Member member, Address address, String nodeId) {}

    /** Throws an {@link IllegalArgumentException} if a member's address is not {@code host:port}. */
    public Directory(ClusterMap map) {
        this.map = map;
        int cluster = map.cluster().hashCode();
        for (Member member : roster().members()) {
            // The first digits differ too, since tools show only those.
            String nodeId = String.format("%016x%08x%016x", SplitMix.draw(cluster, member.id()), cluster, member.id());
            listings.put(member.id(), new Listing(member, Address.parse(member.address()), nodeId));
        }
    }

    public ClusterMap map() {
        return map;
    }

    public Roster roster() {
        return map.roster().orElseThrow(() -> new IllegalArgumentException("the map belongs to no store"));
    }

    public Collection<Listing> all() {
        return listings.values();
    }

    /** Peers may name a member before the map that lists it has arrived. */
    public boolean knows(long member) {
        return listings.containsKey(member);
    }

    public Listing of(long member) {
        return Objects.requireNonNull(listings.get(member));
    }

    /** Returns an address as Redis gives it, with no brackets round an IPv6 address. */
    public static String endpoint(Address address) {
        return address.host() + ":" + address.port();
    }
}
