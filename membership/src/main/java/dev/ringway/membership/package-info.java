/** Changes the agreed map, and follows it. */
@NullMarked
package dev.ringway.membership;

import org.jspecify.annotations.NullMarked;
