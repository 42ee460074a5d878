package dev.ringway.store.status;

import static dev.ringway.report.page.Words.bytes;
import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.percent;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.host.Counter;
import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Block.Column;
import dev.ringway.report.page.Page;
import dev.ringway.report.page.Words;
import dev.ringway.store.status.Diagnosis.Problem;
import dev.ringway.store.status.Diagnosis.State;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** A store's status, as the command prints it and the live page shows it. */
public final class StoreStatus implements Report {
    // What the text renderer sets on one line.
    private static final int LONGEST_HEADLINE = 99;

    private final Diagnosis diagnosis;
    private final ClusterMap map;
    private final List<Member> members;
    private final Map<Long, Integer> held = new HashMap<>();

    public StoreStatus(Diagnosis diagnosis) {
        this.diagnosis = diagnosis;
        map = diagnosis.map();
        members = diagnosis.roster().members();
        for (Roster.Run run : diagnosis.roster().runs()) {
            run.replicas().forEach(seat -> held.merge(seat.member(), run.slots().size(), Integer::sum));
        }
    }

    /** Says in one line whether all is well. */
    public String headline() {
        if (diagnosis.problems().isEmpty()) {
            int moving = diagnosis.moves().slots();
            return "All is well: " + count(diagnosis.nodesUp(), "node") + " up, "
                    + count(map.placement().defaultReplicas(), "copy") + " of every slot"
                    + (map.storeChange().isEmpty()
                            ? "."
                            : (paused() ? "; a paused change has " : "; a change has ") + count(moving, "slot")
                                    + " left to move.");
        }
        String line = diagnosis.verdict() == Diagnosis.Verdict.DOWN ? "Down" : "Degraded";
        String gap = ": ";
        for (Problem problem : diagnosis.problems()) {
            String longer = line + gap + problem.what();
            if (gap.equals("; ") && longer.length() > LONGEST_HEADLINE) {
                break;
            }
            line = longer;
            gap = "; ";
        }
        return line + ".";
    }

    private boolean paused() {
        return map.storeChange()
                .filter(change -> change.throttle().equals(Throttle.PAUSE))
                .isPresent();
    }

    @Override
    public Page page() {
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Notes(
                "Problems",
                diagnosis.problems().stream()
                        .map(problem -> problem.what().replaceFirst("^the ", "The ") + ". " + problem.advice())
                        .toList()));
        blocks.add(new Block.Notes(
                "Warnings",
                diagnosis.lessProtected().stream()
                        .map(name -> name + " has less protection than another node. Its log names the setting to add.")
                        .toList()));
        blocks.add(nodes());
        blocks.add(facts());
        blocks.add(new Block.Notes("Suspects", suspects()));
        blocks.add(new Block.Notes(
                "Change under way", map.storeChange().map(this::change).orElse(List.of())));
        blocks.addAll(StatusPictures.of(diagnosis));
        return new Page("Status", "Epoch " + map.epoch() + ". Cluster " + map.cluster() + ".", headline(), blocks);
    }

    private Block.Facts facts() {
        return new Block.Facts(List.of(
                new Block.Fact("Slots down", count(diagnosis.slotsDown()), "of " + count(SlotTable.SLOTS)),
                new Block.Fact("Short of copies", count(diagnosis.slotsShortOfCopies()), "slots that still serve"),
                new Block.Fact("Hints", count(diagnosis.total(Vital.HINTS)), "keys that a replica has missed"),
                new Block.Fact("Repaired", count(repaired()), "keys since the nodes started"),
                new Block.Fact("Load", count(diagnosis.total(Vital.COMMANDS_PER_SECOND)), "commands a second")));
    }

    private long repaired() {
        return members.stream()
                .flatMap(member -> diagnosis.vitalsOf(member).stream())
                .mapToLong(vitals -> vitals.count(Counter.HINTS_REPLAYED)
                        + vitals.count(Counter.READ_REPAIRS)
                        + vitals.count(Counter.KEYS_MENDED))
                .sum();
    }

    private Block.Table nodes() {
        boolean racks = members.stream().anyMatch(member -> !rackOf(member).isEmpty());
        List<Column> columns = new ArrayList<>(List.of(Column.text("node"), Column.text("address")));
        if (racks) {
            columns.add(Column.text("rack"));
        }
        columns.add(Column.text("state"));
        List.of("share", "serves", "data", "free", "clients", "cmd/s", "p50", "p99")
                .forEach(heading -> columns.add(Column.number(heading)));
        List<Block.Row> rows = new ArrayList<>();
        for (Member member : members) {
            State state = diagnosis.stateOf(member);
            List<String> cells = new ArrayList<>(List.of(member.name(), member.address()));
            if (racks) {
                cells.add(rackOf(member));
            }
            cells.addAll(List.of(
                    label(state).replace('_', ' ') + (diagnosis.roster().isLeaving(member) ? ", leaving" : ""),
                    percent(share(member)),
                    cell(member, Vital.SLOTS_SERVING, Words::count),
                    cell(member, Vital.DATA_BYTES, size -> bytes(size.doubleValue())),
                    cell(member, Vital.DISK_FREE_BYTES, size -> bytes(size.doubleValue())),
                    cell(member, Vital.CLIENTS, Words::count),
                    cell(member, Vital.COMMANDS_PER_SECOND, Words::count),
                    cell(member, Vital.LATENCY_P50_MICROS, StoreStatus::latency),
                    cell(member, Vital.LATENCY_P99_MICROS, StoreStatus::latency)));
            rows.add(new Block.Row(cells, Block.Bar.of(0), interest(member)));
        }
        return new Block.Table("Nodes", columns, "", rows);
    }

    /** A long table is cut to the rows that matter most. */
    private int interest(Member member) {
        if (diagnosis.isTroubled(member)) {
            return 2;
        }
        return diagnosis.roster().isLeaving(member) ? 1 : 0;
    }

    private String cell(Member member, Vital vital, Function<Long, String> form) {
        return diagnosis
                .vitalsOf(member)
                .map(vitals -> form.apply(vitals.get(vital)))
                .orElse("-");
    }

    private static String latency(long micros) {
        return micros == 0 ? "-" : Words.fixed(micros / 1000.0, micros < 1000 ? 2 : micros < 10_000 ? 1 : 0) + " ms";
    }

    /** Returns a member's part of all copies, as they lie now. */
    private double share(Member member) {
        return (double) held.getOrDefault(member.id(), 0)
                / held.values().stream().mapToInt(Integer::intValue).sum();
    }

    private String rackOf(Member member) {
        return Stream.concat(Stream.of(map.placement()), map.previous().stream())
                .map(Placement::topology)
                .filter(topology -> topology.contains(member.name()))
                .map(topology -> topology.node(member.name()).rack())
                .findFirst()
                .orElse("");
    }

    private List<String> suspects() {
        List<String> sentences = new ArrayList<>();
        for (Member member : members) {
            List<String> suspecters = diagnosis.suspectersOf(member);
            if (!suspecters.isEmpty() && diagnosis.isMissed(member)) {
                sentences.add(member.name() + " is not heard by " + Words.list(suspecters) + ".");
            }
            diagnosis.silenceOf(member).ifPresent(cause -> sentences.add(member.name() + " at " + cause + "."));
        }
        return sentences;
    }

    private List<String> change(StoreChange change) {
        Moves moves = diagnosis.moves();
        long copied = diagnosis.roster().copiedBytes();
        long rate = diagnosis.total(Vital.COPIED_BYTES_PER_SECOND);
        return List.of(
                (change.aborted() ? "Undoing " : "") + change.subject() + ", since "
                        + change.since().truncatedTo(ChronoUnit.SECONDS) + ".",
                count(moves.slots(), "slot") + " left to move, " + count(moves.copying()) + " of them being copied.",
                bytes((double) copied) + " moved so far, and " + bytes((double) rate)
                        + " a second now. The throttle is " + describe(change.throttle()) + ".");
    }

    /** Writes a throttle as people read it. */
    public static String describe(Throttle throttle) {
        return throttle.isRate() ? bytes((double) throttle.bytesPerSecond()) + "/s a node" : throttle.toString();
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        json.writeStringProperty("health", label(diagnosis.verdict()));
        json.writeStringProperty("summary", headline());
        json.writeStringProperty("cluster", map.cluster());
        json.writeNumberProperty("epoch", map.epoch());
        json.writeNumberProperty("replicas", map.placement().defaultReplicas());
        json.writeNumberProperty("slots_down", diagnosis.slotsDown());
        json.writeNumberProperty("slots_short_of_copies", diagnosis.slotsShortOfCopies());
        json.writeNumberProperty("hints", diagnosis.total(Vital.HINTS));
        json.writeNumberProperty("keys_repaired", repaired());
        Json.strings(
                json,
                "problems",
                diagnosis.problems().stream().map(Problem::what).toList());
        Json.objects(json, "nodes", members, member -> writeNode(json, member));
        Moves moves = diagnosis.moves();
        map.storeChange()
                .ifPresent(change -> Json.object(json, "change", () -> {
                    json.writeStringProperty("what", change.what());
                    json.writeBooleanProperty("aborted", change.aborted());
                    json.writeStringProperty("throttle", change.throttle().toString());
                    json.writeNumberProperty("bytes_copied", diagnosis.roster().copiedBytes());
                    json.writeNumberProperty("slots_left", moves.slots());
                    json.writeNumberProperty("slots_copying", moves.copying());
                    json.writeNumberProperty("bytes_per_second", diagnosis.total(Vital.COPIED_BYTES_PER_SECOND));
                }));
    }

    private void writeNode(JsonGenerator json, Member member) {
        Topology topology = map.placement().topology();
        json.writeStringProperty("name", member.name());
        json.writeStringProperty("address", member.address());
        json.writeName("weight")
                .writeNumber(
                        topology.contains(member.name())
                                ? topology.node(member.name()).weightText()
                                : "0");
        json.writeStringProperty("rack", rackOf(member));
        json.writeStringProperty("state", label(diagnosis.stateOf(member)));
        json.writeBooleanProperty("leaving", diagnosis.roster().isLeaving(member));
        json.writeNumberProperty("share", share(member));
        Json.strings(json, "suspected_by", diagnosis.suspectersOf(member));
        diagnosis.silenceOf(member).ifPresent(cause -> json.writeStringProperty("error", cause));
        diagnosis.vitalsOf(member).ifPresent(vitals -> {
            for (Vital vital : Vital.values()) {
                json.writeNumberProperty(vital.label(), vitals.get(vital));
            }
        });
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
