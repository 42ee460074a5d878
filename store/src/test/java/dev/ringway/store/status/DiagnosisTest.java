package dev.ringway.store.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreEdits;
import dev.ringway.cluster.StoreEdits.Goal;
import dev.ringway.cluster.Throttle;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import dev.ringway.report.html.HtmlRenderer;
import dev.ringway.report.page.TextRenderer;
import dev.ringway.store.client.InfoText;
import dev.ringway.store.status.Diagnosis.State;
import dev.ringway.store.status.Diagnosis.Verdict;
import dev.ringway.testing.Fuzz;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static final SlotTable TABLE = Planner.table(Topology.named("a", "b", "c", "d", "e"), 3);
    private static final ClusterMap MAP = map();

    private final Map<Long, Vitals> answers = new HashMap<>();

    private static ClusterMap map() {
        Roster roster = Roster.of(TABLE);
        for (Roster.Member member : roster.members()) {
            roster = roster.enrolling(member, "disk-" + member.id());
        }
        return ClusterMap.first("test", TABLE).next(TABLE, roster);
    }

    /** Has some members answer that they are well, but for the given lines. */
    private void answer(String lines, long... members) {
        for (long member : members) {
            int owned = TABLE
                    .slotsOwnedBy(TABLE.topology().node((int) member - 1).name())
                    .stream()
                    .mapToInt(range -> range.size())
                    .sum();
            answers.put(
                    member,
                    new Vitals(InfoText.fields("epoch:" + MAP.epoch() + "\nready:1\nmap_reachable:1\nslots_serving:"
                            + owned + "\n" + lines)));
        }
    }

    private Diagnosis diagnosis() {
        return new Diagnosis(MAP, answers, Map.of());
    }

    private String headline() {
        return new StoreStatus(diagnosis()).headline();
    }

    private static long slotsWith(int copies, String names) {
        return IntStream.range(0, SlotTable.SLOTS)
                .filter(slot -> TABLE.replicasOf(slot).stream()
                                .filter(node -> names.contains(node.name()))
                                .count()
                        == copies)
                .count();
    }

    @Test
    void allIsWellOnlyWhenEveryCopyIsCurrent() {
        answer("", 1, 2, 3, 4, 5);
        assertThat(headline()).isEqualTo("All is well: 5 nodes up, 3 copies of every slot.");
        answer("slots_short_of_copies:7", 2);
        assertThat(headline()).isEqualTo("Degraded: 7 slots are being brought up to date.");
        assertThat(diagnosis().problems()).allMatch(Diagnosis.Problem::passing);
        answer("disk_full:1\nmap_reachable:0", 2);
        assertThat(headline()).isEqualTo("Degraded: b is out of disk space; b is cut off from the map.");
    }

    @Test
    void aTableThatIsCutShortKeepsTheNodeInTrouble() {
        answer("", 1, 2, 3, 4);
        answer("disk_full:1", 5);
        assertThat(TextRenderer.render(new StoreStatus(diagnosis()).page(), 2))
                .containsPattern("(?m)^ +e +e +up")
                .doesNotContainPattern("(?m)^ +d +d +up");
    }

    @Test
    void twoDeadNodesStopOnlyTheSlotsThatTheyShare() {
        answer("suspects:4,5", 1, 2, 3);
        assertThat(diagnosis().verdict()).isEqualTo(Verdict.DOWN);
        assertThat(diagnosis().slotsDown()).isPositive().isEqualTo((int) slotsWith(2, "de"));
        assertThat(diagnosis().slotsShortOfCopies()).isEqualTo((int) slotsWith(1, "de"));
        assertThat(headline()).startsWith("Down: ").contains("d and e are down");
    }

    @Test
    void aPartitionShowsThoughEveryNodeAnswers() {
        answer("suspects:3,4,5", 1, 2);
        answer("suspects:1,2", 3, 4, 5);
        assertThat(diagnosis().verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(diagnosis().slotsShortOfCopies()).isEqualTo(SlotTable.SLOTS - slotsWith(3, "cde"));
        answer("suspects:1,2,3,4", 5);
        assertThat(diagnosis().verdict()).isEqualTo(Verdict.DOWN);
    }

    @Test
    void aNodeThatOnlyTheAskerCannotReachIsNotDown() {
        answer("", 1, 2, 3, 4);
        assertThat(diagnosis().stateOf(MAP.roster().orElseThrow().members().get(4)))
                .isEqualTo(State.NO_ANSWER);
        assertThat(diagnosis().slotsShortOfCopies()).isZero();
        assertThat(headline()).isEqualTo("Degraded: e is not answering here.");
    }

    @Test
    void whenNoNodeAnswersEverySlotIsDown() {
        assertThat(diagnosis().slotsDown()).isEqualTo(SlotTable.SLOTS);
        assertThat(HtmlRenderer.render(new StoreStatus(diagnosis()).page())).contains("0 of 5");
    }

    @Test
    void aNodeThatHasJustStartedBlamesNoOther() {
        answer("ready:0\nsettling:1\nsuspects:1,2,4,5\nawaited:1,2,4,5", 3);
        assertThat(headline()).isEqualTo("Degraded: c is not ready; the nodes are connecting.");

        answer("", 1, 2, 4, 5);
        answer("settling:1\nsuspects:2\nawaited:2", 3);
        assertThat(TextRenderer.render(new StoreStatus(diagnosis()).page(), 10))
                .startsWith("Degraded: the nodes are connecting.")
                .doesNotContain("not heard");

        answer("suspects:2", 3);
        assertThat(headline()).contains("b is not heard by every node");
    }

    @Test
    void aNodeIsDownOnceAnyOtherHasHeardItOrHasWaitedLongEnough() {
        answer("suspects:5\nawaited:5", 1, 2, 3, 4);
        assertThat(new StoreStatus(new Diagnosis(MAP, answers, Map.of(5L, "refused"))).headline())
                .startsWith("Degraded: e is not up yet");
        answer("suspects:5\nsettling:1", 1);
        assertThat(headline()).startsWith("Degraded: e is down");
    }

    @Test
    void theLastNodeCountsItselfAsUp() {
        answer("ready:0\nsuspects:1,2,3,4", 5);
        assertThat(HtmlRenderer.render(new StoreStatus(diagnosis()).page())).contains("1 of 5");
    }

    @Test
    void anAbortNamesWhatIsUndone() {
        Change change = new Change.Weight("a", 2);
        Goal goal = new Goal(change.applyTo(TABLE), change.describe(), Set.of(), Set.of());
        Seating begun = new Seating(StoreEdits.begin(MAP, goal, Throttle.AUTO, Instant.EPOCH));
        int slot = begun.unsettled().findFirst().orElseThrow();
        Seating joint = new Seating(begun.step(List.of(), List.of(slot)).orElseThrow());
        ClusterMap flipped =
                joint.step(List.of(new Seating.Copied(slot, 2, 0)), List.of()).orElseThrow();
        Diagnosis aborted = new Diagnosis(StoreEdits.abort(flipped, Instant.EPOCH), answers, Map.of());
        assertThat(TextRenderer.render(new StoreStatus(aborted).page(), 10)).contains("Undoing weight a=2, since");
    }

    @Test
    void anyAnswerCanBeShown() {
        String sample = "suspects:2,3\nrecent_load:0,15,7\nhints:12\nlatency_p99_micros:1500\ndata_bytes:99\n";
        Fuzz.run(List.of(sample.getBytes(UTF_8)), 100, text -> {
            answer(new String(text, UTF_8), 1, 2);
            assertThat(HtmlRenderer.render(new StoreStatus(diagnosis()).page())).contains("</html>");
        });
    }
}
