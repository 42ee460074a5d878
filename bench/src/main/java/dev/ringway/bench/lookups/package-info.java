/** Ringway's own placements beside a TreeMap ring, hash4j and Guava. */
@NullMarked
package dev.ringway.bench.lookups;

import org.jspecify.annotations.NullMarked;
