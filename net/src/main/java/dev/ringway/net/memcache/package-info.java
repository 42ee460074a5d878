/** memcached's text and meta protocols: finds where frames end, and checks requests. */
@NullMarked
package dev.ringway.net.memcache;

import org.jspecify.annotations.NullMarked;
