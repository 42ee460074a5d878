/** What a store's operators wait for: backup, restore and import, and commands on large values. */
@NullMarked
package dev.ringway.bench.operations;

import org.jspecify.annotations.NullMarked;
