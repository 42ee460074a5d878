/** How strings and hashes are stored and dumped. */
@NullMarked
package dev.ringway.datatypes.value;

import org.jspecify.annotations.NullMarked;
