/** The command line beside plain Java programs. */
@NullMarked
package dev.ringway.bench.commands;

import org.jspecify.annotations.NullMarked;
