/** A home for the map in etcd. */
@NullMarked
package dev.ringway.membership.etcd;

import org.jspecify.annotations.NullMarked;
