package dev.ringway.replication;

/**
 * How far the copy of one slot has got, as its coordinator sees it.
 *
 * @param epoch the joint entry's. The slot may be flipped only while the map still has this epoch for it
 * @param copiedBytes what the present term has sent to the joining replicas
 */
public record Handover(int slot, long epoch, long copiedBytes, boolean finished) {}
