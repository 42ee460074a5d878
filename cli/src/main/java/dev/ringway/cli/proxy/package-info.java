/** {@code ringway proxy}. */
@NullMarked
package dev.ringway.cli.proxy;

import org.jspecify.annotations.NullMarked;
