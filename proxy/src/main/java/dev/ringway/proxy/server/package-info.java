/** One server of a pool: its connections, its health, and what must be deleted from it before it serves again. */
@NullMarked
package dev.ringway.proxy.server;

import org.jspecify.annotations.NullMarked;
