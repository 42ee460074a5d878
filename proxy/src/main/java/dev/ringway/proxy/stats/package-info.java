/** What operators read: twemproxy's statistics and Prometheus metrics. */
@NullMarked
package dev.ringway.proxy.stats;

import org.jspecify.annotations.NullMarked;
