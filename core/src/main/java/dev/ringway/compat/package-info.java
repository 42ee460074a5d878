/** Other systems' placements, quirks included. */
@NullMarked
package dev.ringway.compat;

import org.jspecify.annotations.NullMarked;
