/** {@code ringway simulate} and its scenarios. */
@NullMarked
package dev.ringway.cli.simulate;

import org.jspecify.annotations.NullMarked;
