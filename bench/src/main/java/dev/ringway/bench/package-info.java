/** What all suites share. Each suite is a package below this one, with a class {@code Suite} that has a main method. */
@NullMarked
package dev.ringway.bench;

import org.jspecify.annotations.NullMarked;
