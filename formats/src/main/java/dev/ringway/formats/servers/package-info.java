/** Reads a servers file of any kind. */
@NullMarked
package dev.ringway.formats.servers;

import org.jspecify.annotations.NullMarked;
