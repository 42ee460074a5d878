/** Takes each job to its slot's coordinator, in order, and never twice if it may have written. */
@NullMarked
package dev.ringway.store.route;

import org.jspecify.annotations.NullMarked;
