/** Background work that catches replicas up: sweeps, handover copies, hints, anti-entropy and tidying. */
@NullMarked
package dev.ringway.replication.repair;

import org.jspecify.annotations.NullMarked;
