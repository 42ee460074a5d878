/** What a running node shows of itself: vitals, metrics, probes and the live page. */
@NullMarked
package dev.ringway.store.monitor;

import org.jspecify.annotations.NullMarked;
