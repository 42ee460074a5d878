/** Carries a planned change through: flips the slots that this node has copied. */
@NullMarked
package dev.ringway.store.change;

import org.jspecify.annotations.NullMarked;
