/** The parts that placements are built of. No part of the API: any release may change it. */
@NullMarked
package dev.ringway.placement.internal;

import org.jspecify.annotations.NullMarked;
