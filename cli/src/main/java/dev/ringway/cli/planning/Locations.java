package dev.ringway.cli.planning;

import dev.ringway.ownership.KeyConsumer;

/** Writes each key with its owners as it arrives. */
interface Locations extends KeyConsumer {
    /** Sends what is buffered, so that a program on the other end of a pipe has its answers. */
    void flush();

    void finish();
}
