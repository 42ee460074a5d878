/** The entry point, which picks a command and turns failures into exit codes. */
@NullMarked
package dev.ringway.cli;

import org.jspecify.annotations.NullMarked;
