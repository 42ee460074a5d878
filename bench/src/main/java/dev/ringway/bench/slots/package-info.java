/** The planned slot table beside Cassandra's token allocator, hash4j and Guava. */
@NullMarked
package dev.ringway.bench.slots;

import org.jspecify.annotations.NullMarked;
