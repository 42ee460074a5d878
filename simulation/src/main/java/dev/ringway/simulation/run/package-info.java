/** One seeded run: clients, faults and planned changes, then healing and the invariants. */
@NullMarked
package dev.ringway.simulation.run;

import org.jspecify.annotations.NullMarked;
