/** Authenticated connections between the members of a store. */
@NullMarked
package dev.ringway.store.peer;

import org.jspecify.annotations.NullMarked;
