/** What the proxy does with each Redis command. */
@NullMarked
package dev.ringway.proxy.redis;

import org.jspecify.annotations.NullMarked;
