/** The values that replicas store and exchange, and their encodings. */
@NullMarked
package dev.ringway.replication.data;

import org.jspecify.annotations.NullMarked;
