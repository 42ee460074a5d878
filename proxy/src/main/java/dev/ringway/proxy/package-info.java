/** The cache proxy: starts its pools, reloads them and stops them. */
@NullMarked
package dev.ringway.proxy;

import org.jspecify.annotations.NullMarked;
