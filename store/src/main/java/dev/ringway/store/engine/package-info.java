/** Drives the replication protocol in turns, on the node's one loop. */
@NullMarked
package dev.ringway.store.engine;

import org.jspecify.annotations.NullMarked;
