package dev.ringway.placement;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Nodes, options or a request that cannot be placed. The message is written for the person who chose them. */
public final class PlacementException extends IllegalArgumentException {
    private final @Nullable String node;

    public PlacementException(String message) {
        super(message);
        this.node = null;
    }

    /** Blames one node, so that whoever read it from a file can name the line. */
    public PlacementException(Node node, String message) {
        super(message);
        this.node = node.name();
    }

    /** Returns the name of the node at fault, if one is. */
    public Optional<String> node() {
        return Optional.ofNullable(node);
    }
}
