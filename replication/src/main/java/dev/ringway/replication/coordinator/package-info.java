/** Claiming a slot, and ordering its commands for one term. */
@NullMarked
package dev.ringway.replication.coordinator;

import org.jspecify.annotations.NullMarked;
