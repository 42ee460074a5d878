/** A node's data folder: whose it is, who has it open, and whether there is room. */
@NullMarked
package dev.ringway.store.folder;

import org.jspecify.annotations.NullMarked;
