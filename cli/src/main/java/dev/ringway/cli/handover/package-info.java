/** What the commands that change a store share: the throttle, the plan's report and the progress. */
@NullMarked
package dev.ringway.cli.handover;

import org.jspecify.annotations.NullMarked;
