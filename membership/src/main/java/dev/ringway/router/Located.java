package dev.ringway.router;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.placement.Node;
import java.util.List;
import java.util.Optional;

/** A key on one map, so that all that is asked about it is answered from one epoch. */
record Located(ClusterMap map, long position) {
    static Located of(ClusterMap map, String key) {
        return new Located(map, map.placement().keyHash().hash(key));
    }

    static Located of(ClusterMap map, byte[] key) {
        return new Located(map, map.placement().keyHash().hash(key));
    }

    Node owner() {
        return map.servingAt(position).ownerAt(position);
    }

    Router.Route route() {
        return new Router.Route(owner(), map.epoch());
    }

    List<Node> replicas(int count) {
        return map.servingAt(position).replicasAt(position, count);
    }

    Optional<Node> previousOwner() {
        return map.previousOwnerAt(position);
    }

    Verdict verdict(String self, long callerEpoch) {
        if (callerEpoch > map.epoch()) {
            return new Verdict.Wait(Verdict.Reason.CALLER_IS_NEWER, map.epoch());
        }
        Node owner = owner();
        return owner.name().equals(self)
                ? new Verdict.Serve(map.epoch(), () -> {})
                : new Verdict.Redirect(owner, map.epoch());
    }
}
