/** One node of the store: its settings, its start and its stop. */
@NullMarked
package dev.ringway.store;

import org.jspecify.annotations.NullMarked;
