/** The real protocol on a fake network, disks and clocks, all driven by one seed. */
@NullMarked
package dev.ringway.simulation.cluster;

import org.jspecify.annotations.NullMarked;
