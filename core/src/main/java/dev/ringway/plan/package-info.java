/** The planned slot table. */
@NullMarked
package dev.ringway.plan;

import org.jspecify.annotations.NullMarked;
