package dev.ringway.proxy.notice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.notice.Notice.Status;
import dev.ringway.testing.Fuzz;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NoticeTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final Notice notice = new Notice("id", Entry.subjectOf("10.0.0.1:6379"), () -> Entry.Kind.AWAY, null);
    private final Sightings sightings = new Sightings();

    private void pass(int rounds) {
        IntStream.range(0, rounds).forEach(round -> sightings.endRound(entry -> true));
    }

    @Test
    void entriesKeepTheirFormatAndSurviveDamage() {
        Entry entry = notice.next();
        assertThat(Entry.KEY).isEqualTo("ringway:notices:1");
        assertThat(entry.line()).isEqualTo("id AWAY 1 10.0.0.1%3A6379");
        assertThat(entry.settled().line()).isEqualTo("id SETTLED 999999999999 10.0.0.1%3A6379");
        assertThat(Entry.parse(entry.line())).contains(entry);
        Fuzz.run(
                List.of(Bytes.of(entry.line())),
                5000,
                input -> Entry.parse(Bytes.text(input, 0, input.length))
                        .ifPresent(read -> assertThat(Entry.parse(read.line())).contains(read)));
    }

    @Test
    void aNoticeComesIntoForceAndLapsesForGood() {
        assertThat(notice.status(0)).isEqualTo(Status.COMING);
        notice.stored(0, SECOND / 10);
        assertThat(notice.status(SECOND / 2)).isEqualTo(Status.COMING);
        assertThat(notice.status(SECOND)).isEqualTo(Status.IN_FORCE);
        assertThat(notice.covers(-SECOND, SECOND)).isTrue();
        assertThat(notice.covers(-3 * SECOND, SECOND)).isFalse();
        notice.stored(3 * SECOND, 3 * SECOND);
        assertThat(notice.status(4 * SECOND)).isEqualTo(Status.LAPSED);

        new Notice("next", "s", () -> Entry.Kind.AWAY, notice).stored(0, 0);
        assertThat(notice.next().kind()).isEqualTo(Entry.Kind.SETTLED);
    }

    @Test
    void aNoticeIsAbandonedOnlyAfterItsAuthorHasStoppedRelyingOnIt() {
        Entry entry = notice.next();
        sightings.see(entry);
        pass((int) (Notice.LIFE_NANOS / 1_000_000 / Sightings.ROUND_MILLIS) + 2);
        assertThat(sightings.about(entry.subject())).isEqualTo(new Claims(true, true, List.of()));
        sightings.see(entry);
        pass(4);
        assertThat(sightings.about(entry.subject())).isEqualTo(new Claims(true, false, List.of(entry)));
        assertThat(sightings.about("another")).isEqualTo(Claims.NONE);
    }

    @Test
    void anOldCopyOfASettledNoticeIsErasedAndNotBelieved() {
        Entry entry = notice.next();
        assertThat(sightings.see(entry.settled())).isFalse();
        pass(20);
        assertThat(sightings.isQuiet()).isTrue();
        assertThat(sightings.see(entry)).isTrue();
        assertThat(sightings.about(entry.subject())).isEqualTo(Claims.NONE);
    }
}
