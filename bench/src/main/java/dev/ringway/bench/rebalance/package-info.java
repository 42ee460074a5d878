/** A store's planned changes: their speed, what they cost clients, and how the map grows. */
@NullMarked
package dev.ringway.bench.rebalance;

import org.jspecify.annotations.NullMarked;
