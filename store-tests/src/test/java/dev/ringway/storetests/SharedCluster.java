package dev.ringway.storetests;

import dev.ringway.testing.LocalCluster;

/** One store for the tests that harm no node. It ends with the JVM. */
final class SharedCluster {
    static final LocalCluster STORE = new LocalCluster(3).up();

    private SharedCluster() {}
}
