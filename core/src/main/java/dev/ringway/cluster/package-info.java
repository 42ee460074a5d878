/** The map that every process agrees on. */
@NullMarked
package dev.ringway.cluster;

import org.jspecify.annotations.NullMarked;
