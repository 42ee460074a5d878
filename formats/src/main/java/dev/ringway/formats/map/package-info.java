/** Reads and writes Ringway's map. */
@NullMarked
package dev.ringway.formats.map;

import org.jspecify.annotations.NullMarked;
