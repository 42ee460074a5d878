/** Nodes, and the functions from keys to nodes. {@link dev.ringway.placement.Placements} is the way in. */
@NullMarked
package dev.ringway.placement;

import org.jspecify.annotations.NullMarked;
