/** Streams a keys file. */
@NullMarked
package dev.ringway.formats.keys;

import org.jspecify.annotations.NullMarked;
