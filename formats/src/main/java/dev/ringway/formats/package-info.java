/** What all readers share: text with line numbers, and errors that name the place. */
@NullMarked
package dev.ringway.formats;

import org.jspecify.annotations.NullMarked;
