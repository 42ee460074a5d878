/** A blocking Redis client for the commands that look at a store or copy keys. */
@NullMarked
package dev.ringway.store.client;

import org.jspecify.annotations.NullMarked;
