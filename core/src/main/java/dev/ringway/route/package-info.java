/** Routing that keeps count of load: the one mutable part of the core. */
@NullMarked
package dev.ringway.route;

import org.jspecify.annotations.NullMarked;
