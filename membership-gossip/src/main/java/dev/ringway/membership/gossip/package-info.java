/** Spreads the newest map, and says which nodes look alive. */
@NullMarked
package dev.ringway.membership.gossip;

import org.jspecify.annotations.NullMarked;
