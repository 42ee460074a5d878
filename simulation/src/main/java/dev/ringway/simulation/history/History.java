package dev.ringway.simulation.history;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What clients did to one object, such as a key or a slot, and what they saw. Refused calls are left out, since they
 * never take effect. Times come from any one rising clock. Thread-safe.
 *
 * @param <S> the object's state: immutable, with {@code equals} and {@code hashCode}
 */
public final class History<S> {
    private final List<Call<S>> done = new ArrayList<>();
    private final List<Call<S>> unknown = new ArrayList<>();

    /** What a call does, if it takes effect. */
    @FunctionalInterface
    public interface Step<S> {
        /** Returns the state after the call, or null if in this state it could not have answered as it did. */
        @Nullable
        S apply(S state);

        /** Returns the parts of the state that it reads or writes, a bit for each. Steps that share none commute. */
        default long parts() {
            return -1;
        }

        /** Returns false only if it overwrites one part, reads nothing, and leaves nothing that the other could see. */
        default boolean mayEnable(Step<S> other) {
            return true;
        }
    }

    /** A call that takes effect, if at all, between two times. Its label is printed when a check fails. */
    record Call<S>(long start, long end, Object label, Step<S> step) {}

    /** Adds a call that was answered. */
    public synchronized void done(long start, long end, Object label, Step<S> step) {
        done.add(new Call<>(start, end, label, step));
    }

    /** Adds a call that takes effect once or never, at any time after its start. */
    public void unknown(long start, Object label, Step<S> step) {
        unknown(start, Long.MAX_VALUE, label, step);
    }

    /** Adds a call that takes effect once or never, and not after {@code latest}. */
    public synchronized void unknown(long start, long latest, Object label, Step<S> step) {
        unknown.add(new Call<>(start, latest, label, step));
    }

    /** Looks for an order of the calls that fits their times and answers, in two searches of up to five million steps. */
    public Verdict check(S initial) {
        return check(initial, 5_000_000);
    }

    public synchronized Verdict check(S initial, long maxSteps) {
        Verdict verdict = new Search<>(done, unknown, false).run(initial, maxSteps);
        // Slow answered calls that are placed too early mislead that search, and this one seldom places them.
        return verdict.kind() == Verdict.Kind.UNDECIDED
                ? new Search<>(done, unknown, true).run(initial, maxSteps)
                : verdict;
    }
}
