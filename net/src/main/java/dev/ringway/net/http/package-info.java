/** The HTTP endpoint for metrics, health and readiness. */
@NullMarked
package dev.ringway.net.http;

import org.jspecify.annotations.NullMarked;
