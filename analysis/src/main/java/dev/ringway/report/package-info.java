/** Turns measurements into pages and JSON. */
@NullMarked
package dev.ringway.report;

import org.jspecify.annotations.NullMarked;
