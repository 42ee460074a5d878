/** Copies keys out of and into a running store: backup, restore, and import from Redis. */
@NullMarked
package dev.ringway.store.transfer;

import org.jspecify.annotations.NullMarked;
