package dev.ringway.replication.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.replication.data.SlotEntry.Seat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlotEntryTest {
    private final SlotEntry old = SlotEntry.of(1, 10, 20, 30);
    private final SlotEntry joint = old.handOver(2, 40, 30, 20);

    @Test
    void aHandoverKeepsTheJoinedEpochsOfThoseThatStay() {
        assertThat(joint.flip(3).replicas()).containsExactly(new Seat(40, 2), new Seat(30, 1), new Seat(20, 1));
        assertThat(joint.abort(3).replicas()).isEqualTo(old.replicas());
        assertThat(joint.abort(3).handOver(4, 40).joinedEpoch(40)).isEqualTo(4);
    }

    @Test
    void aJointQuorumIsAMajorityOfEachList() {
        assertThat(IntStream.range(0, 16).filter(joint.quorum()::isMetBy))
                .containsExactly(0b0110, 0b0111, 0b1011, 0b1101, 0b1110, 0b1111);
    }

    @Test
    void impossibleEntriesAreRefused() {
        List<Runnable> attempts = List.of(
                () -> SlotEntry.of(0, 1),
                () -> SlotEntry.of(Term.MAX_EPOCH + 1, 1),
                () -> SlotEntry.of(1),
                () -> SlotEntry.of(1, 0),
                () -> SlotEntry.of(1, 5, 5),
                () -> SlotEntry.of(1, LongStream.rangeClosed(1, 9).toArray()),
                () -> new SlotEntry(2, List.of(new Seat(1, 3)), List.of()),
                () -> new SlotEntry(2, List.of(new Seat(1, 1)), List.of(new Seat(1, 2))));
        attempts.forEach(attempt -> assertThatThrownBy(attempt::run).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void termsOrderByEpochThenNumberThenPosition() {
        long first = Term.above(Term.NONE, 1, 15);
        long second = Term.above(first, 1, 0);

        assertThat(List.of(
                        Term.floor(1),
                        Term.above(Term.NONE, 1, 0),
                        first,
                        second,
                        Term.floor(2),
                        Term.above(second, Term.MAX_EPOCH, 0)))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThatThrownBy(() -> Term.above(Term.floor(2) - 1, 1, 0)).isInstanceOf(IllegalStateException.class);
    }
}
