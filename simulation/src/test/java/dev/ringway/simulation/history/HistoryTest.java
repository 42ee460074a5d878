package dev.ringway.simulation.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.simulation.history.History.Step;
import dev.ringway.simulation.history.Verdict.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories of one register that starts at 0. */
class HistoryTest {
    private static final Step<Integer> INCREMENT = state -> state + 1;

    private final History<Integer> history = new History<>();

    private static Step<Integer> set(int value) {
        return state -> value;
    }

    private static Step<Integer> saw(int value) {
        return state -> state == value ? state : null;
    }

    private Kind verdict() {
        return history.check(0).kind();
    }

    @Test
    void rejectsAStaleReadAndNamesIt() {
        history.done(1, 2, "set 1", set(1));
        history.done(3, 4, "saw 0", saw(0));

        assertThat(verdict()).isEqualTo(Kind.NOT_LINEARIZABLE);
        assertThat(history.check(0).explanation())
                .startsWith("no order fits saw 0")
                .contains("1..2 set 1");
    }

    @Test
    void rejectsAValueThatComesAndGoesDuringItsWrite() {
        history.done(1, 10, "set 1", set(1));
        history.done(2, 3, "saw 0", saw(0));
        history.done(4, 5, "saw 1", saw(1));
        assertThat(verdict()).isEqualTo(Kind.LINEARIZABLE);

        history.done(6, 7, "saw 0", saw(0));
        assertThat(verdict()).isEqualTo(Kind.NOT_LINEARIZABLE);
    }

    @Test
    void anUnknownCallTakesEffectLateOrNeverButNotTwice() {
        history.unknown(1, "increment", INCREMENT);
        history.done(2, 3, "saw 0", saw(0));
        assertThat(verdict()).isEqualTo(Kind.LINEARIZABLE);

        history.done(100, 101, "saw 1", saw(1));
        assertThat(verdict()).isEqualTo(Kind.LINEARIZABLE);

        history.done(102, 103, "saw 2", saw(2));
        assertThat(verdict()).isEqualTo(Kind.NOT_LINEARIZABLE);
    }

    @Test
    void anUnknownCallTakesNoEffectBeforeItsStartOrAfterItsBound() {
        history.done(1, 2, "saw 1", saw(1));
        history.unknown(3, "set 1", set(1));
        assertThat(verdict()).isEqualTo(Kind.NOT_LINEARIZABLE);

        History<Integer> late = new History<>();
        late.unknown(1, 5, "set 1", set(1));
        late.done(6, 7, "saw 0", saw(0));
        late.done(8, 9, "saw 1", saw(1));
        assertThat(late.check(0).kind()).isEqualTo(Kind.NOT_LINEARIZABLE);
    }

    @Test
    void aSearchThatRunsOutOfStepsIsNoPass() {
        IntStream.range(0, 30).forEach(call -> history.done(1, 100, "increment", INCREMENT));
        history.done(101, 102, "saw 31", saw(31));

        assertThat(history.check(0, 10_000).kind()).isEqualTo(Kind.UNDECIDED);
    }

    @Test
    void checksALongHistory() {
        IntStream.range(0, 100_000)
                .forEach(call -> history.done(call, call + 8, call, state -> state == call ? call + 1 : null));

        assertThat(verdict()).isEqualTo(Kind.LINEARIZABLE);
    }

    private record Planned(int start, int end, boolean answered, Step<Integer> step) {}

    /** A step that reads one of three registers of eight bits, and leaves its result in the same one or another. */
    private record OnRegisters(int from, int to, Step<Integer> step) implements Step<Integer> {
        @Override
        public Integer apply(Integer state) {
            Integer result = step.apply((state >> (8 * from)) & 0xff);
            return result == null ? null : (state & ~(0xff << (8 * to))) | (result << (8 * to));
        }

        @Override
        public long parts() {
            return (1L << from) | (1L << to);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void agreesWithTryingEveryOrder(int registers) {
        SplittableRandom random = new SplittableRandom(1);
        int accepted = 0;
        for (int round = 0; round < 5000; round++) {
            History<Integer> small = new History<>();
            List<Planned> calls = new ArrayList<>();
            for (int count = 0; count < 7; count++) {
                int start = random.nextInt(20);
                Step<Integer> step = List.of(INCREMENT, set(random.nextInt(3)), saw(random.nextInt(3)))
                        .get(random.nextInt(3));
                int from = random.nextInt(registers);
                step = new OnRegisters(from, random.nextInt(4) > 0 ? from : random.nextInt(registers), step);
                boolean answered = random.nextInt(4) > 0;
                int end = answered || random.nextBoolean() ? start + random.nextInt(8) : Integer.MAX_VALUE;
                Planned call = new Planned(start, end, answered, step);
                calls.add(call);
                if (call.answered) {
                    small.done(call.start, call.end, call, step);
                } else {
                    small.unknown(call.start, call.end, call, step);
                }
            }
            boolean expected = someOrderFits(calls, 0);
            assertThat(small.check(0).isLinearizable()).as("round %d", round).isEqualTo(expected);
            accepted += expected ? 1 : 0;
        }
        assertThat(accepted).isBetween(500, 4000);
    }

    private static boolean someOrderFits(List<Planned> left, int state) {
        return left.stream().noneMatch(Planned::answered)
                || left.stream().anyMatch(next -> {
                    List<Planned> rest = new ArrayList<>(left);
                    rest.remove(next);
                    rest.removeIf(other -> next.answered && !other.answered && other.end < next.start);
                    Integer after = next.step.apply(state);
                    return after != null
                            && rest.stream().noneMatch(other -> other.answered && other.end < next.start)
                            && someOrderFits(rest, after);
                });
    }
}
