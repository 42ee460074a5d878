/** Reads other systems' configs and listings. They hold passwords, so errors name a line and quote no value. */
@NullMarked
package dev.ringway.formats.configs;

import org.jspecify.annotations.NullMarked;
