/** Real programs on loopback, for tests and benchmarks. */
@NullMarked
package dev.ringway.testing;

import org.jspecify.annotations.NullMarked;
