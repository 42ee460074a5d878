package dev.ringway.proxy.change;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Fleet;
import dev.ringway.proxy.server.Sweep;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Whether a change would cut a Redis pool without {@code cache: true} off from some of its keys. */
final class Stranding {
    static final String STRANDS = "keys that moved would be stranded on their old servers";

    private static final int SAMPLED_KEYS = 10_000;

    private Stranding() {}

    /** Returns why the change is refused. A name may move to a new address, as after a failover. This may block. */
    static Optional<String> objection(Fleet fleet, Placement from, Placement to) {
        if (Moves.movesKeys(from, to)) {
            return Optional.of(STRANDS + "; if they may be lost, set cache: true and restart");
        }
        for (Node moved : to.topology().nodes()) {
            Node old = from.topology().contains(moved.name()) ? from.topology().node(moved.name()) : moved;
            if (!old.address().equals(moved.address()) && hasKeys(fleet, old) && !hasKeys(fleet, moved)) {
                return Optional.of(old + " has keys at " + old.address() + " but none at " + moved.address());
            }
        }
        return Optional.empty();
    }

    /** Returns a server that still holds keys which a change took from it, as far as a sample shows. This may block. */
    static Optional<Node> strandedOn(Fleet fleet, Placement before, Placement now) {
        return Moves.gainers(now, before).stream()
                .filter(loser -> holdsAny(
                        fleet, loser, key -> before.owner(key).equals(loser) && !Moves.isHeir(loser, now.owner(key))))
                .findAny();
    }

    private static boolean holdsAny(Fleet fleet, Node node, Predicate<byte[]> wanted) {
        AtomicBoolean found = new AtomicBoolean();
        AtomicInteger seen = new AtomicInteger();
        Predicate<byte[]> neverDoomed = key -> {
            seen.incrementAndGet();
            found.compareAndSet(false, wanted.test(key));
            return false;
        };
        try (Control control = Control.open(fleet.outsider(Routes.addressOf(node, fleet)))) {
            fleet.dialect().sweep(control, new Sweep(neverDoomed, 0, () -> !found.get() && seen.get() < SAMPLED_KEYS));
        } catch (IOException e) {
            // It has seen enough, or the server has gone with its keys.
        }
        return found.get();
    }

    private static boolean hasKeys(Fleet fleet, Node node) {
        try (Control control = Control.open(fleet.outsider(Routes.addressOf(node, fleet)))) {
            Frame size = new Frame(control.call(new RespWriter().bulks("DBSIZE").toArray()));
            return size.isError() || size.integer() > 0;
        } catch (IOException e) {
            return false;
        }
    }
}
