/** A home for the map in ZooKeeper. */
@NullMarked
package dev.ringway.membership.zookeeper;

import org.jspecify.annotations.NullMarked;
