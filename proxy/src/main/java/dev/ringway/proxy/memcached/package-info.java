/** What the proxy does with each memcached command. */
@NullMarked
package dev.ringway.proxy.memcached;

import org.jspecify.annotations.NullMarked;
