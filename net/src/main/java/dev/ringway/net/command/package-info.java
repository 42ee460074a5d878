/** The one table of Redis commands: arity, flags and where the keys are. */
@NullMarked
package dev.ringway.net.command;

import org.jspecify.annotations.NullMarked;
