package dev.ringway.store;

import dev.ringway.cluster.Registration;
import dev.ringway.cluster.Roster;
import dev.ringway.formats.InputException;
import dev.ringway.membership.Cluster;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.peer.Handshake.Introduction;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.peer.Protection;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a node that would let clients in more easily than its peers do, since any node reads and writes every key.
 *
 * <p>Protection is added one node at a time, so a node goes on if it was part of the store before the stricter peer
 * started. It cannot start like that again. To be part of the store is to have met most of those who hold slots, as two
 * newcomers that meet while the others are down prove nothing.
 */
final class ProtectionCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ProtectionCheck.class);
    private static final String TLS_DETAIL = "tls";
    private static final long NEVER = Long.MAX_VALUE;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final NodeSettings settings;
    private final Supplier<Roster> roster;
    private final Consumer<Throwable> stop;
    private final Set<Long> stricter = new HashSet<>();
    private final Set<Long> alike = new HashSet<>();
    private volatile long joinedAt = NEVER;
    private volatile boolean refused;

    ProtectionCheck(NodeSettings settings, long self, Supplier<Roster> roster, Consumer<Throwable> stop) {
        this.settings = settings;
        this.roster = roster;
        this.stop = stop;
        meet(self, Monotonic.millis());
    }

    /** Refuses a node that has lost a protection, which no peer may be up to tell it, and records what it has now. */
    static void requireAsBefore(NodeSettings settings, DataFolder folder) {
        Set<String> before = folder.protections();
        for (Protection protection : Protection.values()) {
            if (before.contains(protection.name()) && !settings.protections().contains(protection)) {
                throw new InputException(
                        settings.name(),
                        protection.lost() + ". To take that away from the store, stop all nodes, and delete "
                                + folder.protectionFile() + " and the same file of the others");
            }
        }
        Set<String> now = settings.protections().stream().map(Protection::name).collect(Collectors.toSet());
        if (!before.containsAll(now)) {
            folder.keepProtections(now);
        }
    }

    private void meet(long member, long now) {
        alike.add(member);
        Set<Long> holders = roster.get().holders();
        if (2 * holders.stream().filter(alike::contains).count() > holders.size()) {
            joinedAt = Math.min(joinedAt, now);
        }
    }

    /** Returns whether a link whose handshake has just ended may carry anything. For the node's loop. */
    boolean admits(long member, Introduction peer) {
        long now = Monotonic.millis();
        Optional<String> lack = peer.protections().stream()
                .filter(protection -> !settings.protections().contains(protection))
                .findFirst()
                .map(protection -> protection.lackedBeside(
                        roster.get().member(member).map(Roster.Member::name).orElse("a new node")));
        if (lack.isEmpty()) {
            meet(member, now);
            stricter.remove(member);
        } else if (joinedAt > now - peer.uptimeMillis()) {
            refuse(lack.get());
        } else if (stricter.add(member)) {
            LOG.warn("{}, and restart it", lack.get());
        }
        return !refused;
    }

    /** Returns whether a peer has gained a protection that this node lacks. For the node's loop. */
    boolean lags() {
        return stricter.stream().anyMatch(id -> roster.get().member(id).isPresent());
    }

    /** Returns what the node registers at the map's home. */
    Registration registration() {
        Registration plain = Registration.observer(settings.name());
        return settings.tls().isPresent() ? plain.withDetail(TLS_DETAIL, "on") : plain;
    }

    /**
     * A node without TLS gets no link to one with it, and so neither its data nor its handshake. The registrations
     * tell it why. This blocks until the node is part of the store.
     */
    void lookForTls(Cluster cluster) {
        boolean looking = settings.tls().isEmpty() && roster.get().members().size() > 1;
        while (looking) {
            try {
                cluster.state().processes().stream()
                        .filter(peer -> peer.details().containsKey(TLS_DETAIL))
                        .map(Registration::name)
                        .filter(name -> !name.equals(settings.name())
                                && roster.get().memberFor(name).isPresent())
                        .findFirst()
                        .ifPresent(peer -> refuse(Protection.TLS.lackedBeside(peer)));
            } catch (RuntimeException e) {
                LOG.debug("Cannot see whether the peers use TLS", e);
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            looking = joinedAt == NEVER && !refused && !Thread.currentThread().isInterrupted();
        }
    }

    private void refuse(String lack) {
        refused = true;
        stop.accept(
                new InputException(
                        settings.name(),
                        lack
                                + ". No node serves with less protection than its peers, so to take one away, stop them all first"));
    }
}
