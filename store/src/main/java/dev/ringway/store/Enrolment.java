package dev.ringway.store;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.formats.InputException;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import dev.ringway.net.transport.Address;
import dev.ringway.placement.Node;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.Identity;
import dev.ringway.store.folder.NodeFailure;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which member a data folder is. An empty folder takes a vacant place by writing its mark into the map, so a
 * node that was wiped finds its place taken, and cannot vote with what it has forgotten.
 */
final class Enrolment {
    private static final Logger LOG = LoggerFactory.getLogger(Enrolment.class);

    private final String name;
    private final DataFolder folder;
    private final Home home;
    private final Cluster cluster;
    private Optional<Identity> identity;
    private ClusterMap map;

    /** Checks all that can be checked, and changes nothing. */
    Enrolment(String name, DataFolder folder, Home home) {
        this.name = name;
        this.folder = folder;
        this.home = home;
        cluster = new Cluster(home).by(name);
        identity = folder.identity();
        map = identity.isEmpty() ? cluster.map() : newestMap(identity.get());
        identity.ifPresent(known -> folder.requireOriginal(name));
        member();
    }

    private ClusterMap newestMap(Identity known) {
        Optional<ClusterMap> kept = folder.keptMap();
        ClusterMap stored;
        try {
            stored = cluster.map();
        } catch (HomeException | InputException e) {
            ClusterMap last = kept.orElseThrow(() -> e);
            LOG.warn("{}. Starting with the map of epoch {}, which this node kept", e.getMessage(), last.epoch());
            return last;
        }
        if (!stored.cluster().equals(known.cluster())) {
            throw new NodeFailure(folder.path() + " holds the data of another cluster, " + known.cluster()
                    + ", and the map at " + home.where() + " is of the cluster " + stored.cluster());
        }
        return kept.filter(last -> last.epoch() > stored.epoch()).orElse(stored);
    }

    /** Returns whether the folder has never been used. */
    boolean isNew() {
        return identity.isEmpty();
    }

    /** Returns the member that this folder is, or the vacant one that it is about to become. */
    Member member() {
        Roster roster = roster();
        Optional<Member> own = identity.flatMap(known -> roster.memberOn(known.disk()));
        if (own.isPresent() && !own.get().name().equals(name)) {
            throw new NodeFailure(
                    folder.path() + " holds the data of " + own.get().name() + ", not of " + name);
        }
        if (own.isEmpty() && folder.keptMap().isPresent()) {
            throw new NodeFailure(folder.path()
                    + (identity.isEmpty()
                            ? " has lost its identity.yml; put that back if you can"
                            : " belonged to a member that has left the store")
                    + ". To join as a new member, start this node with an empty folder, and keep this one until"
                    + " 'ringway cluster status' says that all is well");
        }
        return own.or(() -> roster.vacancyFor(name)).orElseThrow(() -> noPlace(roster));
    }

    private RuntimeException noPlace(Roster roster) {
        if (roster.memberFor(name).isEmpty()) {
            return new InputException(
                    home.where(),
                    "the map has no node named " + InputException.quote(name)
                            + "; a new node starts after 'ringway cluster add'");
        }
        return NodeFailure.needsReplacing(
                name + " has served before from another data folder, and " + folder.path() + " lacks what it stored",
                name);
    }

    /** The first node to start makes the map a store's. */
    private Roster roster() {
        if (map.roster().isPresent()) {
            return map.roster().get();
        }
        if (!(map.placement() instanceof SlotTable table) || table.defaultReplicas() > Roster.MAX_REPLICAS) {
            throw new InputException(
                    home.where(),
                    "a store needs a slot table with at most " + Roster.MAX_REPLICAS
                            + " replicas; make one with 'ringway cluster init --algorithm slots --replicas 3'");
        }
        for (Node node : table.topology().nodes()) {
            if (!Address.isHostAndPort(node.address())) {
                throw new InputException(home.where(), "the address of " + node.name() + " must be host:port");
            }
        }
        return Roster.of(table);
    }

    /** Takes the place, if it is still vacant, and returns a map that says so. The database must exist by now. */
    ClusterMap complete() {
        Identity own = identity.orElseGet(() -> Identity.fresh(map.cluster()));
        if (identity.isEmpty()) {
            folder.adopt(own);
            identity = Optional.of(own);
        }
        while (member().isVacant()) {
            // In a map that has gone back, a place may look vacant that a lost disk has held.
            new StoreCluster(cluster).requireNoneAhead(cluster.state());
            ClusterMap next = map.next(map.placement(), roster().enrolling(member(), own.disk()));
            try {
                map = cluster.edit(map, next, "enrol", "first start of " + name, 0);
            } catch (ChangeRefusedException e) {
                if (e.reason() != ChangeRefusedException.Reason.OUTDATED) {
                    throw e;
                }
                map = newestMap(own);
            }
        }
        folder.keep(map);
        return map;
    }
}
