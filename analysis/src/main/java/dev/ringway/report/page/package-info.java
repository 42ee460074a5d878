/** A report's content apart from its medium, and the renderers for each medium. */
@NullMarked
package dev.ringway.report.page;

import org.jspecify.annotations.NullMarked;
