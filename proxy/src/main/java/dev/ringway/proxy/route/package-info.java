/** Takes a request to the servers of its keys, in any protocol. */
@NullMarked
package dev.ringway.proxy.route;

import org.jspecify.annotations.NullMarked;
