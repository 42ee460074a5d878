/** Bytes, and the error for bytes that break a protocol. */
@NullMarked
package dev.ringway.net.wire;

import org.jspecify.annotations.NullMarked;
