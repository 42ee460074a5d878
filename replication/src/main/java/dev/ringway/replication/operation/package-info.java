/** What clients ask of a slot, and how it ends. The protocol never looks inside a value. */
@NullMarked
package dev.ringway.replication.operation;

import org.jspecify.annotations.NullMarked;
