/** The protocol's storage on RocksDB. No other package sees RocksDB's types. */
@NullMarked
package dev.ringway.store.rocksdb;

import org.jspecify.annotations.NullMarked;
