/** Stateful workers in separate processes, resized under load. */
@NullMarked
package dev.ringway.examples.workers;

import org.jspecify.annotations.NullMarked;
