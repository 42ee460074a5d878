/** What a Redis client sees: its connection, its transaction, and the commands that span slots. */
@NullMarked
package dev.ringway.store.frontend;

import org.jspecify.annotations.NullMarked;
