package dev.ringway.store;

import dev.ringway.cluster.Roster;
import dev.ringway.membership.Suspects;
import dev.ringway.replication.Status;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.route.Directory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Who looks down from here, and whether this node is ready. Everything but {@link #consult} runs on its loop. */
final class Health {
    // Ten pulses of a link.
    private static final long JUST_HEARD_MILLIS = 1000;
    // What nodes that are started together may differ by, on a busy machine.
    private static final long STARTING_MILLIS = 30_000;
    private static final long SETTLING_MILLIS = 10_000;
    // A slot comes back only after its copies have been compared, which takes minutes in a large store.
    private static final long HAND_BACK_MILLIS = 10_000;

    private final Engine engine;
    private final Mesh mesh;
    private final Supplier<Directory> directory;
    private volatile Suspects gossip = Suspects.NONE;
    private Set<Long> suspects = Set.of();
    private long suspectsChangedAt = Monotonic.millis();
    private final Set<Long> met = new HashSet<>();
    // A vacant member that gets its disk is another key, so the time to start counts anew.
    private final Map<Roster.Member, Long> knownSince = new HashMap<>();
    private long ownSlotsServedSince = Long.MAX_VALUE;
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
        for (Roster.Member member : directory.get().roster().members()) {
            knownSince.putIfAbsent(member, Monotonic.millis());
            if (mesh.linkTo(member.id()) != null) {
                met.add(member.id());
            }
        }
        Set<Long> now = directory.get().roster().members().stream()
                .filter(member -> member.id() != engine.self())
                .filter(this::looksDown)
                .map(Roster.Member::id)
                .collect(Collectors.toUnmodifiableSet());
        if (!now.equals(suspects)) {
            suspects = now;
            suspectsChangedAt = Monotonic.millis();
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

    /** Returns the members that this node has never heard, and has known for so short a time that they may be starting. */
    Set<Long> awaited() {
        long now = Monotonic.millis();
        return directory.get().roster().members().stream()
                .filter(member -> member.id() != engine.self() && !met.contains(member.id()))
                .filter(member -> now - knownSince.getOrDefault(member, now) < STARTING_MILLIS)
                .map(Roster.Member::id)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Returns whether a member has come or gone so lately that the nodes may not agree on it yet. */
    boolean isSettling() {
        return Monotonic.millis() - suspectsChangedAt < SETTLING_MILLIS;
    }

    void leave() {
        leaving = true;
    }

    /**
     * Returns why the node should not be sent clients. It is first ready when it hears its quorums and serves the slots
     * that it owns, or has long waited only for others to hand some back. It then stays so while any of its slots has a quorum, since a fault that every node sees must not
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
        int[] own = directory.get().roster().runs().stream()
                .filter(run -> run.replicas().get(0).member() == engine.self())
                .flatMapToInt(run ->
                        IntStream.rangeClosed(run.slots().first(), run.slots().last()))
                .toArray();
        int owned = own.length;
        long elsewhere = IntStream.of(own)
                .mapToLong(engine::coordinator)
                .filter(member -> member != 0 && member != engine.self())
                .count();
        boolean served = status.withoutQuorum() == 0 && status.serving() + elsewhere >= owned;
        long now = Monotonic.millis();
        ownSlotsServedSince = Math.min(ownSlotsServedSince, served ? now : Long.MAX_VALUE);
        if (status.withoutQuorum() > 0) {
            return Optional.of(status.withoutQuorum() + " of its slots have no quorum");
        }
        if (owned == 0 && met.isEmpty() && directory.get().roster().members().size() > 1) {
            return Optional.of("it has not heard another node yet");
        }
        return status.serving() < owned && now - ownSlotsServedSince < HAND_BACK_MILLIS
                ? Optional.of("it serves " + status.serving() + " of the " + owned + " slots that it owns")
                : Optional.empty();
    }
}
