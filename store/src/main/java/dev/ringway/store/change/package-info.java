/** Carries a planned change through: begins and flips handovers, and frees the space of slots that have left. */
@NullMarked
package dev.ringway.store.change;

import org.jspecify.annotations.NullMarked;
