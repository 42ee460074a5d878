/** Event loops, sockets and TLS. The only package that touches pooled buffers. */
@NullMarked
package dev.ringway.net.transport;

import org.jspecify.annotations.NullMarked;
