package dev.ringway.replication.repair;

/** Background work that is done in small steps, when its {@link Lane} has room and budget. */
interface Chore {
    /** Returns whether it has finished or lost its purpose. */
    boolean isOver();

    /** Returns whether it can take a step, and is not waiting for answers. */
    boolean isReady();

    /** Takes a step that sends not much more than the allowance, and returns the bytes to charge for it. */
    long step(long allowance);
}
