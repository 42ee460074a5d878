/** The streams, flags and progress display that commands share. */
@NullMarked
package dev.ringway.cli.common;

import org.jspecify.annotations.NullMarked;
