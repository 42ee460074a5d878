/** Turns a key into a position on the circle of 64-bit numbers. */
@NullMarked
package dev.ringway.hash;

import org.jspecify.annotations.NullMarked;
