/** Connections from clients: ordered replies, limits, and the commands about the connection itself. */
@NullMarked
package dev.ringway.net.frontend;

import org.jspecify.annotations.NullMarked;
