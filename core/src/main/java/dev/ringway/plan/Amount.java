package dev.ringway.plan;

/** How many slots should pass between two nodes: {@code wanted}, or any number within the bounds that saves a cut. */
record Amount(int least, int wanted, int most) {}
