/** The commands that run the store. */
@NullMarked
package dev.ringway.cli.store;

import org.jspecify.annotations.NullMarked;
