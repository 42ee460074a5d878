/** What proxies tell each other by way of their cache's servers. No I/O and no clock. */
@NullMarked
package dev.ringway.proxy.notice;

import org.jspecify.annotations.NullMarked;
