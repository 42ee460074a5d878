/** The other members as this one sees them: who is heard, and what waits to be sent. */
@NullMarked
package dev.ringway.replication.peer;

import org.jspecify.annotations.NullMarked;
