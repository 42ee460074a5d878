/** What Ringway's own readers and writers share. No part of the API: any release may change it. */
@NullMarked
package dev.ringway.formats.internal;

import org.jspecify.annotations.NullMarked;
