/** One node's part in the store's protocol. {@link dev.ringway.replication.Replicator} is the way in. */
@NullMarked
package dev.ringway.replication;

import org.jspecify.annotations.NullMarked;
