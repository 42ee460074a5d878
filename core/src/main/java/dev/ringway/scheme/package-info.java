/** Builds any placement from its name and options, as maps and command lines give them. */
@NullMarked
package dev.ringway.scheme;

import org.jspecify.annotations.NullMarked;
