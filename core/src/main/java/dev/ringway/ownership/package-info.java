/** Who holds what share of the keys, and what moves between two placements. */
@NullMarked
package dev.ringway.ownership;

import org.jspecify.annotations.NullMarked;
