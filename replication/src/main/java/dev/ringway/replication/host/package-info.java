/** What the protocol needs from whoever runs it: a disk, a network and settings. */
@NullMarked
package dev.ringway.replication.host;

import org.jspecify.annotations.NullMarked;
