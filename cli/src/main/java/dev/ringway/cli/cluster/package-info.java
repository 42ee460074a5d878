/** {@code ringway cluster}. */
@NullMarked
package dev.ringway.cli.cluster;

import org.jspecify.annotations.NullMarked;
