/** The keys and requests that a scenario runs on. */
@NullMarked
package dev.ringway.scenario.workload;

import org.jspecify.annotations.NullMarked;
