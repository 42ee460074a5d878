package dev.ringway.store;

import dev.ringway.cluster.Roster;
import dev.ringway.membership.Suspects;
import dev.ringway.replication.Status;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.route.Directory;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Who looks down from here, and whether this node is ready. Everything but {@link #consult} runs on its loop. */
final class Health {
    // Ten pulses of a link.
    private static final long JUST_HEARD_MILLIS = 1000;

    private final Engine engine;
    private final Mesh mesh;
    private final Supplier<Directory> directory;
    private volatile Suspects gossip = Suspects.NONE;
    private Set<Long> suspects = Set.of();
    private boolean started;
    private boolean leaving;

    Health(Engine engine, Mesh mesh, Supplier<Directory> directory) {
        this.engine = engine;
        this.mesh = mesh;
        this.directory = directory;
    }

    void consult(Suspects opinion) {
        gossip = opinion;
    }

    /** Tells the protocol of gossip's suspects, and of members whose link has broken, which shows a crash sooner. */
    void reviewSuspects() {
        Set<Long> now = directory.get().roster().members().stream()
                .filter(member -> member.id() != engine.self())
                .filter(this::looksDown)
                .map(Roster.Member::id)
                .collect(Collectors.toUnmodifiableSet());
        if (!now.equals(suspects)) {
            suspects = now;
            engine.tell(replicator -> replicator.suspects(now));
        }
    }

    // Gossip's pings can be late on a busy machine, so having just heard a member outweighs its suspicion.
    private boolean looksDown(Roster.Member member) {
        PeerLink link = mesh.linkTo(member.id());
        return link == null
                || (gossip.isSuspect(member.name()) && Monotonic.millis() - link.heardAt() > JUST_HEARD_MILLIS);
    }

    Set<Long> suspects() {
        return suspects;
    }

    void leave() {
        leaving = true;
    }

    /**
     * Returns why the node should not be sent clients. It is first ready when it hears its quorums and serves the slots
     * that it owns. It then stays so while any of its slots has a quorum, since a fault that every node sees must not
     * take them all from a load balancer.
     */
    Optional<String> obstacle() {
        if (leaving) {
            return Optional.of("it is stopping");
        }
        Status status = engine.status();
        if (started) {
            return status.held() > 0 && status.withoutQuorum() == status.held()
                    ? Optional.of("none of its slots has a quorum")
                    : Optional.empty();
        }
        Optional<String> obstacle = obstacleToStarting(status);
        started = obstacle.isEmpty();
        return obstacle;
    }

    private Optional<String> obstacleToStarting(Status status) {
        int owned = directory.get().roster().runs().stream()
                .filter(run -> run.replicas().get(0).member() == engine.self())
                .mapToInt(run -> run.slots().size())
                .sum();
        if (status.withoutQuorum() > 0) {
            return Optional.of(status.withoutQuorum() + " of its slots have no quorum");
        }
        return status.serving() < owned
                ? Optional.of("it serves " + status.serving() + " of the " + owned + " slots that it owns")
                : Optional.empty();
    }
}
