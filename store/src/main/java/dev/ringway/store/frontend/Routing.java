package dev.ringway.store.frontend;

import dev.ringway.store.route.Caller;
import java.util.BitSet;

/**
 * Tells whether a connection is a plain client's, which must never see {@code MOVED}, or a cluster client's.
 *
 * <p>A cluster client shows itself by asking for the slots, but most ask on one connection and send data on others.
 * Those others are forwarded for, which is always right and costs a hop. One is redirected only on overwhelming
 * evidence: it has sent keys of many slots, in no order, and not one that this node did not coordinate. One key that was
 * never this node's makes it plain for good.
 */
final class Routing extends Caller {
    // A client that does not know the map gets this far once in 2^48 connections.
    private static final double BITS_OF_PROOF = 48;
    private static final int BUCKETS = 509;

    private final Territory territory;
    private final BitSet seen = new BitSet(0);
    private Guess guess = Guess.UNDECIDED;
    private double evidence;
    private int lastSlot;

    private enum Guess {
        UNDECIDED,
        PLAIN,
        FOLLOWS_THE_MAP,
        DECLARED
    }

    Routing(Territory territory) {
        this.territory = territory;
    }

    /** Notes a command that only a cluster client sends. */
    void declare() {
        guess = Guess.DECLARED;
    }

    void reset() {
        guess = Guess.PLAIN;
    }

    boolean isDeclared() {
        return guess == Guess.DECLARED;
    }

    @Override
    protected void runsHere(int slot) {
        territory.include(slot);
        if (guess == Guess.UNDECIDED) {
            // Rising slots prove nothing: SCAN lists keys in that order, and so one node's keys together.
            if (slot < lastSlot && !seen.get(slot % BUCKETS)) {
                seen.set(slot % BUCKETS);
                evidence += territory.surprise();
            }
            lastSlot = slot;
            guess = evidence >= BITS_OF_PROOF ? Guess.FOLLOWS_THE_MAP : guess;
        }
    }

    @Override
    protected boolean wantsRedirect(int slot) {
        boolean redirect = isDeclared() || (guess == Guess.FOLLOWS_THE_MAP && territory.hasEverIncluded(slot));
        guess = redirect ? guess : Guess.PLAIN;
        return redirect;
    }
}
