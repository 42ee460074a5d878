/** Work for one slot's coordinator, in a form that can run here or travel to a peer. */
@NullMarked
package dev.ringway.store.job;

import org.jspecify.annotations.NullMarked;
