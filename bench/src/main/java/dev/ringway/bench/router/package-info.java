/** What the router adds to a lookup, and how soon a change reaches its watchers. */
@NullMarked
package dev.ringway.bench.router;

import org.jspecify.annotations.NullMarked;
