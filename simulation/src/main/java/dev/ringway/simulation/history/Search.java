package dev.ringway.simulation.history;

import dev.ringway.simulation.history.History.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A depth-first search for a linearization (Wing and Gong, 1993) that never visits a position twice (Lowe, 2017). Of
 * two visits that differ only in the unknown calls used up, the one that used a subset has all the other's options.
 * Before the call that ends first, only calls that bear on it are tried, since the others can as well come later.
 */
final class Search<S> {
    private static final int CALLS_SHOWN = 12;

    private final List<Call<S>> done;
    private final List<Call<S>> unknown;
    private final boolean unknownFirst;

    // For each answered call, in order of their ends: the calls that had started and not ended when it ended.
    private final int[][] open;
    private final Map<Position<S>, List<BitSet>> visited = new HashMap<>();

    Search(List<Call<S>> answered, List<Call<S>> unanswered, boolean unknownFirst) {
        this.unknownFirst = unknownFirst;
        done = answered.stream().sorted(Comparator.comparingLong(Call::end)).toList();
        unknown = List.copyOf(unanswered);
        open = new int[done.size()][];
        Queue<Integer> byStart = IntStream.range(0, done.size())
                .boxed()
                .sorted(Comparator.comparingLong(index -> done.get(index).start()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Set<Integer> running = new TreeSet<>();
        for (int index = 0; index < done.size(); index++) {
            while (!byStart.isEmpty()
                    && done.get(byStart.element()).start() <= done.get(index).end()) {
                running.add(byStart.remove());
            }
            open[index] = running.stream().mapToInt(Integer::intValue).toArray();
            running.remove(index);
        }
    }

    Verdict run(S initial, long maxSteps) {
        Deque<Visit> path = new ArrayDeque<>();
        path.push(new Visit(new Position<>(0, new BitSet(), initial), new BitSet(), Long.MIN_VALUE));
        Position<S> furthest = path.element().position;
        for (long steps = 0; !path.isEmpty(); steps++) {
            Visit visit = path.element();
            if (visit.position.first == done.size()) {
                return new Verdict(Verdict.Kind.LINEARIZABLE, "");
            }
            furthest = visit.position.first > furthest.first ? visit.position : furthest;
            if (steps == maxSteps) {
                return new Verdict(Verdict.Kind.UNDECIDED, explain(furthest));
            }
            Visit next = visit.next();
            if (next == null) {
                path.pop();
            } else if (isNew(next)) {
                path.push(next);
            }
        }
        return new Verdict(Verdict.Kind.NOT_LINEARIZABLE, explain(furthest));
    }

    private boolean isNew(Visit visit) {
        List<BitSet> earlier = visited.computeIfAbsent(visit.position, position -> new ArrayList<>(1));
        for (BitSet used : earlier) {
            if (used.stream()
                    .allMatch(
                            index -> visit.used.get(index) || unknown.get(index).end() < visit.time)) {
                return false;
            }
        }
        earlier.add(visit.used);
        return true;
    }

    private String explain(Position<S> stuck) {
        Call<S> culprit = done.get(stuck.first);
        List<Call<S>> near =
                done.subList(Math.max(0, stuck.first - CALLS_SHOWN), Math.min(done.size(), stuck.first + 4));
        StringBuilder text = new StringBuilder("no order fits " + culprit.label() + "; one led to " + stuck.state);
        near.forEach(call -> text.append("\n  " + call.start() + ".." + call.end() + " " + call.label()));
        unknown.stream()
                .filter(call -> call.start() <= culprit.end()
                        && call.end() >= near.get(0).start())
                .forEach(call -> text.append("\n  " + call.start() + "..? " + call.label()));
        return text.toString();
    }

    /** All answered calls before {@code first} are in the order, and so are those that {@code ahead} counts from it. */
    private record Position<S>(int first, BitSet ahead, S state) {}

    private final class Visit {
        final Position<S> position;
        final BitSet used;

        // The latest start among the answered calls in the order. Nothing more can be placed before it.
        final long time;
        private List<Call<S>> choices = List.of();
        private long relevant;
        private int tried;

        Visit(Position<S> position, BitSet used, long time) {
            this.position = position;
            this.used = used;
            this.time = time;
        }

        /** Returns the next way to extend the order by one call. The call that ends first is always tried first. */
        @Nullable
        Visit next() {
            int[] candidates = open[position.first];
            if (tried == 0) {
                choices = choicesAmong(candidates);
                relevant = relevantParts();
            }
            Visit next = null;
            while (next == null && tried < candidates.length + unknown.size()) {
                // The unknown calls take their turns after the first candidate, or after them all.
                int answeredBefore = unknownFirst ? 1 : candidates.length;
                int turn = tried++;
                if (turn < answeredBefore) {
                    next = withDone(candidates[turn]);
                } else if (turn < answeredBefore + unknown.size()) {
                    next = withUnknown(turn - answeredBefore);
                } else {
                    next = withDone(candidates[turn - unknown.size()]);
                }
            }
            return next;
        }

        /** Returns the calls that could come next, as far as their times go. */
        private List<Call<S>> choicesAmong(int[] candidates) {
            return Stream.concat(
                            IntStream.of(candidates)
                                    .filter(index -> !position.ahead.get(index - position.first))
                                    .mapToObj(done::get),
                            IntStream.range(0, unknown.size())
                                    .filter(this::isPossible)
                                    .mapToObj(unknown::get))
                    .toList();
        }

        /** Returns the parts of the first call, of those that cannot wait for it, and of all that those reach. */
        private long relevantParts() {
            Call<S> first = done.get(position.first);
            long parts = first.step().parts();
            for (long before = ~parts; before != parts; ) {
                before = parts;
                for (Call<S> call : choices) {
                    parts |= call.end() < first.end() || (call.step().parts() & parts) != 0
                            ? call.step().parts()
                            : 0;
                }
            }
            return parts;
        }

        private boolean isPossible(int unknownIndex) {
            Call<S> call = unknown.get(unknownIndex);
            return !used.get(unknownIndex)
                    && call.start() <= done.get(position.first).end()
                    && call.end() >= time;
        }

        private boolean canWait(Call<S> call) {
            return (call.step().parts() & ~relevant) != 0;
        }

        /** An unknown call that enables nothing now can as well come later, or never. */
        private boolean isNeeded(Call<S> call) {
            return call.end() < done.get(position.first).end()
                    || choices.stream().anyMatch(other -> call.step().mayEnable(other.step()));
        }

        private @Nullable Visit withDone(int index) {
            Call<S> call = done.get(index);
            S state = position.ahead.get(index - position.first) || canWait(call)
                    ? null
                    : call.step().apply(position.state);
            if (state == null) {
                return null;
            }
            BitSet ahead = (BitSet) position.ahead.clone();
            ahead.set(index - position.first);
            int passed = ahead.nextClearBit(0);
            ahead = ahead.get(passed, Math.max(passed, ahead.length()));
            return new Visit(new Position<>(position.first + passed, ahead, state), used, Math.max(time, call.start()));
        }

        private @Nullable Visit withUnknown(int index) {
            Call<S> call = unknown.get(index);
            S state = isPossible(index) && !canWait(call) && isNeeded(call)
                    ? call.step().apply(position.state)
                    : null;
            if (state == null) {
                return null;
            }
            BitSet more = (BitSet) used.clone();
            more.set(index);
            return new Visit(new Position<>(position.first, position.ahead, state), more, time);
        }
    }
}
