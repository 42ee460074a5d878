/** What Redis commands mean: the old values, the arguments and the time go in, and the new values and a reply come out. */
@NullMarked
package dev.ringway.datatypes;

import org.jspecify.annotations.NullMarked;
