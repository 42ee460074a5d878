/** A member's copies of slots: what it stores, what it has promised, and how it answers coordinators. */
@NullMarked
package dev.ringway.replication.replica;

import org.jspecify.annotations.NullMarked;
