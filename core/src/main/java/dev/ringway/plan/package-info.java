/** The planned slot table. {@link dev.ringway.plan.Planner} is the way in. */
@NullMarked
package dev.ringway.plan;

import org.jspecify.annotations.NullMarked;
