package dev.ringway.store.status;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.list;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Roster.Seat;
import dev.ringway.membership.StoreProposal;
import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Judges a store by its map and by the nodes that answered. Pure. */
public final class Diagnosis {
    /** What to do about a map that is lost. */
    public static final String RESTORE_THE_MAP =
            "Put back the last-map.json with the highest epoch in any node's folder,"
                    + " as 'ringway up' does for a local store. Do not run 'ringway cluster init'.";

    /** How the whole store is. */
    public enum Verdict {
        OK,
        /** Every slot has a quorum, but something needs time or a hand. */
        DEGRADED,
        /** Some slots have no quorum. */
        DOWN
    }

    /** How one node is. */
    enum State {
        UP,
        NOT_READY,
        /** It did not answer, though another node hears it. */
        NO_ANSWER,
        /** No node has heard it yet, and it is too early to call it down. */
        AWAITED,
        DOWN,
        /** It is in the map, but no disk has taken its place yet. */
        NOT_STARTED
    }

    /**
     * Something that is not well.
     *
     * @param passing whether it ends by itself
     */
    public record Problem(String what, String advice, boolean passing) {}

    private final ClusterMap map;
    private final Roster roster;
    private final Map<Long, Vitals> answers;
    private final Map<Long, String> silences;
    private final Map<Long, Set<Long>> suspects = new HashMap<>();
    private final Set<Long> alive = new HashSet<>();
    private final Moves moves;
    private final boolean settling;
    private final int slotsDown;
    private final int slotsShort;
    private final List<Problem> problems = new ArrayList<>();
    private final Set<String> troubled = new HashSet<>();

    /** For a map that was not read from its home. */
    public Diagnosis(ClusterMap map, Map<Long, Vitals> answers, Map<Long, String> silences) {
        this(map, answers, silences, false);
    }

    /**
     * Takes a store's map.
     *
     * @param answers by member id
     * @param silences why other members gave none, where that is known
     * @param homeIsBehind whether the home was seen to hold an older map than a node
     */
    public Diagnosis(ClusterMap map, Map<Long, Vitals> answers, Map<Long, String> silences, boolean homeIsBehind) {
        this.map = map;
        this.answers = Map.copyOf(answers);
        this.silences = Map.copyOf(silences);
        roster = map.roster().orElseThrow();
        answers.forEach((member, vitals) -> suspects.put(member, Set.copyOf(vitals.suspects())));
        for (Member member : roster.members()) {
            // A node that has an older map may not know the member, and so not miss it either.
            if (answers.containsKey(member.id())
                    || (!member.isVacant()
                            && answers.entrySet().stream()
                                    .anyMatch(other -> other.getValue().get(Vital.EPOCH) >= map.epoch()
                                            && !suspects(other.getKey(), member.id())))) {
                alive.add(member.id());
            }
        }
        moves = Moves.of(map);
        settling = answers.values().stream().anyMatch(vitals -> vitals.is(Vital.SETTLING));
        slotsDown = slots(run -> !canServe(run));
        slotsShort = slots(run -> canServe(run) && !isWhole(run.replicas()));
        findProblems(homeIsBehind);
    }

    private boolean suspects(long member, long other) {
        return suspects.getOrDefault(member, Set.of()).contains(other);
    }

    private boolean canTalk(long member, long other) {
        return alive.contains(member) && alive.contains(other) && !suspects(member, other) && !suspects(other, member);
    }

    private boolean canServe(Roster.Run run) {
        Predicate<Seat> couldCoordinate =
                seat -> reachesMost(seat, run.replicas()) && (run.next().isEmpty() || reachesMost(seat, run.next()));
        return run.replicas().stream().anyMatch(couldCoordinate)
                || run.next().stream().anyMatch(couldCoordinate);
    }

    private boolean reachesMost(Seat from, List<Seat> seats) {
        return reached(from, seats) > seats.size() / 2;
    }

    private boolean isWhole(List<Seat> seats) {
        return seats.stream().allMatch(seat -> reached(seat, seats) == seats.size());
    }

    private long reached(Seat from, List<Seat> seats) {
        return seats.stream()
                .filter(seat -> canTalk(from.member(), seat.member()))
                .count();
    }

    private int slots(Predicate<Roster.Run> test) {
        return roster.runs().stream()
                .filter(test)
                .mapToInt(run -> run.slots().size())
                .sum();
    }

    private void findProblems(boolean homeIsBehind) {
        Predicate<Member> down = is(State.DOWN);
        Predicate<Member> unstarted = is(State.NOT_STARTED).and(member -> !roster.isLeaving(member));
        Predicate<Member> unreachable = is(State.NO_ANSWER)
                .and(member -> !settling
                        || (silences.containsKey(member.id())
                                && suspectersOf(member).isEmpty()));
        Predicate<Member> unheard = member -> !settling
                && alive.contains(member.id())
                && !suspectersOf(member).isEmpty();
        // While nodes only start or stop, the slots' troubles follow from that and need no advice of their own.
        boolean inMotion = settling || !names(is(State.AWAITED)).isEmpty();
        boolean faulty = !names(down.or(unstarted).or(unreachable).or(unheard)).isEmpty()
                || (slotsDown + slotsShort > 0 && !inMotion);
        if (faulty) {
            slotProblem(
                    slotsDown,
                    "without a quorum",
                    "Their keys are refused until most of their replicas are back. If those disks are gone, see"
                            + " 'ringway cluster accept-loss'.");
        }
        if (homeIsBehind || !names(says(vitals -> vitals.is(Vital.MAP_LOST))).isEmpty()) {
            problems.add(new Problem("the map is lost or out of date", newestMap() + RESTORE_THE_MAP, false));
        }
        nodeProblem(
                down.and(member -> !roster.isLeaving(member)),
                "down",
                "Start %s again. For a lost disk, use 'ringway cluster replace'.");
        nodeProblem(
                down.and(roster::isLeaving),
                "down and leaving",
                slotsDown > 0
                        ? "Keep the data, which may hold the last copies of some slots, and start %s again if you can."
                        : "The change under way makes new copies.");
        nodeProblem(unstarted, "not started", "Start %s with 'ringway node' and a new data folder.");
        nodeProblem(
                unreachable,
                "not answering here",
                "Other nodes hear %s, so look at the network, the password and the certificates here.");
        if (faulty) {
            slotProblem(slotsShort, "short of copies", "They serve, but one more failure may stop them.");
        }
        nodeProblem(
                unheard,
                "not heard by every node",
                "Look at the network, and at the secret and certificates in the nodes' logs.");
        nodeProblem(
                says(vitals -> vitals.is(Vital.DISK_FULL)),
                "out of disk space",
                "Values for slots on %s are refused. Delete keys, enlarge the disk or add a node.");
        nodeProblem(
                says(vitals -> !vitals.is(Vital.MAP_REACHABLE)
                        && !vitals.is(Vital.MAP_LOST)
                        && (vitals.is(Vital.READY) || !settling)),
                "cut off from the map",
                "Clients are served, but no planned change can finish. After a crash this lasts up to 15 s.");
        if (!faulty) {
            findNodesOnTheirWay();
        }
        // Each step of a change makes coordinators start afresh, which is no fault.
        if (problems.isEmpty() && map.storeChange().isEmpty()) {
            long unserved = SlotTable.SLOTS - total(Vital.SLOTS_SERVING);
            passing(unserved, "waiting for a coordinator");
            passing(total(Vital.SLOTS_SHORT_OF_COPIES), "being brought up to date");
        }
    }

    /** A node that joins is no trouble to the store before it holds a slot. */
    private void findNodesOnTheirWay() {
        Set<Long> holders = roster.holders();
        Predicate<Member> counts =
                member -> holders.contains(member.id()) || map.storeChange().isEmpty();
        List<String> absent = names(counts.and(is(State.AWAITED)).and(member -> silences.containsKey(member.id())));
        if (!absent.isEmpty()) {
            problems.add(new Problem(are(absent) + "not up yet", "If that lasts, see why in the log.", true));
        }
        List<String> starting = names(counts.and(is(State.NOT_READY)));
        if (!starting.isEmpty()) {
            problems.add(new Problem(are(starting) + "not ready", "That lasts while a node starts or stops.", true));
        }
        if (slotsDown + slotsShort > 0
                || !names(counts.and(is(State.AWAITED).or(is(State.NO_ANSWER)))).isEmpty()) {
            problems.add(new Problem(
                    "the nodes are connecting",
                    "That takes some seconds when nodes start or stop. If it goes on, see their logs.",
                    true));
        }
    }

    private String newestMap() {
        return roster.members().stream()
                .filter(member -> answers.containsKey(member.id()))
                .max(Comparator.comparingLong(this::epochOf))
                .map(newest -> "No planned change can finish. Of the nodes that answer, " + newest.name()
                        + " has the newest, of epoch " + epochOf(newest) + ". ")
                .orElse("");
    }

    private long epochOf(Member member) {
        return vitalsOf(member).map(vitals -> vitals.get(Vital.EPOCH)).orElse(0L);
    }

    private Predicate<Member> is(State state) {
        return member -> stateOf(member) == state;
    }

    private void passing(long slots, String condition) {
        if (slots > 0) {
            problems.add(new Problem(slotsAre(slots) + condition, "Wait for that before you stop a node.", true));
        }
    }

    private void slotProblem(int slots, String condition, String advice) {
        if (slots > 0) {
            problems.add(new Problem(slotsAre(slots) + condition, advice, false));
        }
    }

    /** In the advice, {@code %s} stands for the nodes. */
    private void nodeProblem(Predicate<Member> test, String condition, String advice) {
        List<String> names = names(test);
        troubled.addAll(names);
        if (!names.isEmpty()) {
            problems.add(
                    new Problem(are(names) + condition, advice.formatted(names.size() == 1 ? "it" : "them"), false));
        }
    }

    private static String slotsAre(long slots) {
        return count(slots, "slot") + (slots == 1 ? " is " : " are ");
    }

    private static String are(List<String> names) {
        return list(names) + (names.size() == 1 ? " is " : " are ");
    }

    private Predicate<Member> says(Predicate<Vitals> test) {
        return member -> vitalsOf(member).filter(test).isPresent();
    }

    private List<String> names(Predicate<Member> test) {
        return roster.members().stream().filter(test).map(Member::name).toList();
    }

    public Verdict verdict() {
        // A node that has just started cannot tell, before it has heard the others.
        boolean tooEarly = silences.isEmpty()
                && !names(is(State.AWAITED)).isEmpty()
                && problems.stream().allMatch(Problem::passing);
        if (slotsDown > 0 && !tooEarly) {
            return Verdict.DOWN;
        }
        return problems.isEmpty() ? Verdict.OK : Verdict.DEGRADED;
    }

    /** Returns what is not well, the worst first. */
    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    State stateOf(Member member) {
        Vitals vitals = answers.get(member.id());
        if (vitals != null) {
            return vitals.is(Vital.READY) ? State.UP : State.NOT_READY;
        }
        if (alive.contains(member.id())) {
            return State.NO_ANSWER;
        }
        if (isAwaited(member)) {
            return State.AWAITED;
        }
        return member.isVacant() ? State.NOT_STARTED : State.DOWN;
    }

    private boolean isAwaited(Member member) {
        boolean waitsForAHand = member.isVacant()
                && map.storeChange()
                        .filter(open -> map.history().stream()
                                .noneMatch(event -> event.epoch() == open.begun()
                                        && event.kind().equals(StoreProposal.RESIZE)))
                        .isPresent();
        // A node with an older map may not know the member yet.
        List<Vitals> judges = answers.values().stream()
                .filter(vitals -> vitals.get(Vital.EPOCH) >= map.epoch()
                        || vitals.suspects().contains(member.id()))
                .toList();
        return !waitsForAHand
                && !judges.isEmpty()
                && judges.stream().allMatch(vitals -> vitals.awaited().contains(member.id()));
    }

    /** Returns whether it says anything of a member that some node does not hear it. */
    boolean isMissed(Member member) {
        return stateOf(member) == State.DOWN || (alive.contains(member.id()) && !settling);
    }

    /** Returns the names of the nodes that have yet to get a protection that a peer has. */
    List<String> lessProtected() {
        return names(says(vitals -> vitals.is(Vital.LESS_PROTECTED)));
    }

    /** Returns how many nodes answered, ready or not. */
    int nodesUp() {
        return names(member -> answers.containsKey(member.id())).size();
    }

    boolean isTroubled(Member member) {
        return troubled.contains(member.name()) || stateOf(member) != State.UP;
    }

    Optional<Vitals> vitalsOf(Member member) {
        return Optional.ofNullable(answers.get(member.id()));
    }

    Optional<String> silenceOf(Member member) {
        return Optional.ofNullable(silences.get(member.id()));
    }

    /** Returns the names of the nodes that answered and do not hear a member. */
    List<String> suspectersOf(Member member) {
        return names(other -> suspects(other.id(), member.id()));
    }

    /** Returns the sum over the nodes that answered. */
    long total(Vital vital) {
        return answers.values().stream().mapToLong(vitals -> vitals.get(vital)).sum();
    }

    int slotsDown() {
        return slotsDown;
    }

    /** Returns how many slots have a quorum, but a copy that is out of reach or not yet up to date. */
    int slotsShortOfCopies() {
        long behind = map.storeChange().isPresent() ? 0 : total(Vital.SLOTS_SHORT_OF_COPIES);
        return (int) Math.min(SlotTable.SLOTS - slotsDown, Math.max(slotsShort, behind));
    }

    Moves moves() {
        return moves;
    }

    ClusterMap map() {
        return map;
    }

    Roster roster() {
        return roster;
    }
}
