/** Reads nutcracker.yml into checked values. */
@NullMarked
package dev.ringway.proxy.config;

import org.jspecify.annotations.NullMarked;
