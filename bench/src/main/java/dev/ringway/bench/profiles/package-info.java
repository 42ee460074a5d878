/** Other systems' placements, each beside the real library. */
@NullMarked
package dev.ringway.bench.profiles;

import org.jspecify.annotations.NullMarked;
