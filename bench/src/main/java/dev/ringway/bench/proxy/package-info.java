/** The proxy beside twemproxy, in front of the same real servers. */
@NullMarked
package dev.ringway.bench.proxy;

import org.jspecify.annotations.NullMarked;
