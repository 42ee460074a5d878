/** Other systems' hashes, bit for bit. No part of the API: any release may change it. */
@NullMarked
package dev.ringway.compat.internal;

import org.jspecify.annotations.NullMarked;
