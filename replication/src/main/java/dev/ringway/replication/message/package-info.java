/** What members say to each other, and its encoding. */
@NullMarked
package dev.ringway.replication.message;

import org.jspecify.annotations.NullMarked;
