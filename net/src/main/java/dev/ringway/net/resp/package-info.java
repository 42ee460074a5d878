/** The Redis protocol, RESP2 and RESP3: finds where frames end without building objects, and writes them. */
@NullMarked
package dev.ringway.net.resp;

import org.jspecify.annotations.NullMarked;
