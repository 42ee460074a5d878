/** Where a map is agreed: the interface of every home, and the file. */
@NullMarked
package dev.ringway.membership.home;

import org.jspecify.annotations.NullMarked;
