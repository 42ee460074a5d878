/** Deliberately broken protocols, made by patching a copy of the sources, which the simulation must catch. */
@NullMarked
package dev.ringway.simulation.variant;

import org.jspecify.annotations.NullMarked;
