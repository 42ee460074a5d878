package dev.ringway.proxy.change;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Fleet;
import java.io.IOException;
import java.util.Optional;

/** Whether a change would cut a pool that is no cache off from some of its keys. */
final class Stranding {
    static final String NO_CACHE = "it is no cache, and keys that moved would be stranded on their old servers";

    private Stranding() {}

    /** Returns why the change is refused. A name may move to a new address, as after a failover. This may block. */
    static Optional<String> objection(Fleet fleet, Placement from, Placement to) {
        if (Moves.movesKeys(from, to)) {
            return Optional.of(NO_CACHE + "; if they may be lost, set cache: true and restart");
        }
        for (Node moved : to.topology().nodes()) {
            Node old = from.topology().contains(moved.name()) ? from.topology().node(moved.name()) : moved;
            if (!old.address().equals(moved.address()) && hasKeys(fleet, old) && !hasKeys(fleet, moved)) {
                return Optional.of("it is no cache, and " + old + " has keys at " + old.address() + " but none at "
                        + moved.address());
            }
        }
        return Optional.empty();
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
