/** Takes a running pool from one map to the next. */
@NullMarked
package dev.ringway.proxy.change;

import org.jspecify.annotations.NullMarked;
