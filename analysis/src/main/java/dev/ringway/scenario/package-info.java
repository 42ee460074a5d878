/** A user's what-ifs. Each takes placements and yields data. */
@NullMarked
package dev.ringway.scenario;

import org.jspecify.annotations.NullMarked;
