/** The store beside Valkey, etcd and Cassandra, each with three nodes that sync every write. */
@NullMarked
package dev.ringway.bench.store;

import org.jspecify.annotations.NullMarked;
