package dev.ringway.cluster;

import dev.ringway.ownership.Range;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.internal.EqualRanges;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A change under way. Immutable.
 *
 * <p>The circle is cut into equal portions, usually one. Each goes through {@link Step#PREPARE} and then {@link
 * Step#SWITCH}; earlier portions are wholly with {@code to}, and later ones wholly with {@code from}. A step is taken
 * only when every process that takes part holds the one before, so no two of them are ever more than one step apart.
 *
 * <p>An abort is the same handover the other way: {@code from} and {@code to} swap, and so do the two steps. Those who
 * take part need no code for it.
 *
 * @param portion the one in hand, counted from 1
 * @param pause the rest between one portion and the next
 * @param due when the next step may be taken at the earliest; a wrong clock only changes the pace
 * @param aborted whether it has turned round, so that {@code to} is the placement from before the change
 */
public record Handover(
        Placement from,
        Placement to,
        Step step,
        int portion,
        int portions,
        Duration pause,
        Instant due,
        boolean aborted) {
    public static final int MAX_PORTIONS = 16;
    public static final Duration LONGEST = Duration.ofDays(7);

    /** What happens to the moving keys of the portion in hand. */
    public enum Step {
        /** They are still with their old owner. A worker releases them; a cache also deletes at the new owner. */
        PREPARE,
        /** They are with their new owner. A worker starts on them; a cache also deletes at the old owner. */
        SWITCH
    }

    public Handover {
        if (!from.keyHash().equals(to.keyHash())) {
            throw new PlacementException("keys cannot be handed over from one hash to another, here from "
                    + from.keyHash() + " to " + to.keyHash());
        }
        if (portion < 1 || portion > portions) {
            throw new PlacementException("there is no portion " + portion + " of " + portions);
        }
    }

    static Handover begin(Placement from, Placement to, Duration over, Instant now) {
        if (over.isNegative() || over.compareTo(LONGEST) > 0) {
            throw new PlacementException("a change can be spread over at most " + LONGEST.toDays() + " days");
        }
        int pauses = over.isZero() ? 0 : (int) Math.max(1, Math.min(MAX_PORTIONS - 1, over.toSeconds()));
        Duration pause = Duration.ofMillis(over.toMillis() / Math.max(1, pauses));
        return new Handover(from, to, Step.PREPARE, 1, pauses + 1, pause, now, false);
    }

    Handover next(Instant now) {
        if (step == Step.SWITCH) {
            return new Handover(from, to, Step.PREPARE, portion + 1, portions, pause, now, aborted);
        }
        // The rest comes after the switch, because nobody works on a key that has only been released.
        Instant rested = portion == portions ? now : now.plus(pause);
        return new Handover(from, to, Step.SWITCH, portion, portions, pause, rested, aborted);
    }

    Handover reversed(Instant now) {
        Step mirrored = step == Step.PREPARE ? Step.SWITCH : Step.PREPARE;
        return new Handover(to, from, mirrored, portions + 1 - portion, portions, Duration.ZERO, now, true);
    }

    public boolean isLastStep() {
        return step == Step.SWITCH && portion == portions;
    }

    /** Returns the placement that the change set out to reach, even if it has since been aborted. */
    public Placement target() {
        return aborted ? from : to;
    }

    /** Returns the placement that serves the keys at {@code position}. Allocates nothing. */
    public Placement servingAt(long position) {
        int turn = turnOf(position);
        return turn < portion || (turn == portion && step == Step.SWITCH) ? to : from;
    }

    /**
     * Returns the other owner of keys that move in this step: the one to come in {@link Step#PREPARE}, and the one just
     * left in {@link Step#SWITCH}. It is empty for keys that stay, and for those of other portions.
     */
    public Optional<Node> counterpartAt(long position) {
        if (turnOf(position) != portion) {
            return Optional.empty();
        }
        Node leaving = from.ownerAt(position);
        Node coming = to.ownerAt(position);
        return isSameServer(leaving, coming) ? Optional.empty() : Optional.of(step == Step.PREPARE ? coming : leaving);
    }

    /** Returns the positions of the portion in hand. */
    public Range range() {
        EqualRanges cuts = new EqualRanges(portions);
        int part = aborted ? portions - portion : portion - 1;
        return new Range(part == 0 ? 0 : cuts.end(part - 1) + 1, cuts.end(part));
    }

    private int turnOf(long position) {
        int part = new EqualRanges(portions).at(position);
        return aborted ? portions - part : part + 1;
    }

    /** Returns whether keys that go from one to the other stay put. A name at a new address is another server. */
    public static boolean isSameServer(Node a, Node b) {
        return a.name().equals(b.name()) && a.address().equals(b.address());
    }
}
