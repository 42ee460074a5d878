/** Sets a page as one HTML file with inline SVG and no script. */
@NullMarked
package dev.ringway.report.html;

import org.jspecify.annotations.NullMarked;
