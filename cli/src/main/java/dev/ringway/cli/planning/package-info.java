/** The commands that answer questions from files and change nothing. */
@NullMarked
package dev.ringway.cli.planning;

import org.jspecify.annotations.NullMarked;
