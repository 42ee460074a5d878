/** A checker of linearizability, for histories from the simulation and from real processes alike. */
@NullMarked
package dev.ringway.simulation.history;

import org.jspecify.annotations.NullMarked;
