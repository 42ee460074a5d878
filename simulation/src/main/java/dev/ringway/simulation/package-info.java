/** The store's protocol under seeded faults. {@link dev.ringway.simulation.Soak} runs it at length. */
@NullMarked
package dev.ringway.simulation;

import org.jspecify.annotations.NullMarked;
