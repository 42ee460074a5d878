/** What a Java service embeds: lookups on the live map, stateful workers, and a loader for caches. */
@NullMarked
package dev.ringway.router;

import org.jspecify.annotations.NullMarked;
