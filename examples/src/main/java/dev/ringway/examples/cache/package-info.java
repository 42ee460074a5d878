/** A cache over several Redis servers. */
@NullMarked
package dev.ringway.examples.cache;

import org.jspecify.annotations.NullMarked;
