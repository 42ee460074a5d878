/** Whether a store is well, worked out from its map and from what each node says of itself. */
@NullMarked
package dev.ringway.store.status;

import org.jspecify.annotations.NullMarked;
