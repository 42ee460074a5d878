/** The hash functions of other systems, bit for bit. Internal to the profiles. */
@NullMarked
package dev.ringway.compat.hashes;

import org.jspecify.annotations.NullMarked;
