package dev.ringway.cli.handover;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreChange;
import dev.ringway.membership.StoreCluster;
import dev.ringway.ownership.Movement;
import dev.ringway.placement.Placement;
import dev.ringway.plan.SlotTable;
import dev.ringway.report.ChangeReport.Outcome;
import dev.ringway.report.Json;
import dev.ringway.report.PlanReport;
import dev.ringway.report.Report;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.report.page.Words;
import dev.ringway.store.status.StoreStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import tools.jackson.core.JsonGenerator;

/**
 * What a store's change copies, and what became of it.
 *
 * @param begun the map as the change sets out
 * @param latest the map after the outcome
 * @param slotBytes the mean size of a slot, if a node has said
 */
public record StoreChangeReport(
        String what, PlanReport plan, ClusterMap begun, OptionalDouble slotBytes, Outcome outcome, ClusterMap latest)
        implements Report {

    /** Returns the report of a change that has just been planned on {@code base}, or found under way there. */
    public static StoreChangeReport of(
            String what, ClusterState base, ClusterMap begun, List<String> remarks, Outcome outcome) {
        Placement origin = begun.previous().orElse(base.map().placement());
        List<String> warnings = new ArrayList<>(remarks);
        List<String> down = new Seating(begun)
                .owed().keySet().stream()
                        .filter(member ->
                                !member.isVacant() && !base.attendance().isRunning(member))
                        .map(Member::name)
                        .toList();
        if (!down.isEmpty()) {
            warnings.add("Slots go to " + Words.list(down) + ", and wait until each is running or has been replaced.");
        }
        int stuck = new Seating(begun)
                .withoutQuorum(base.attendance().running(begun.roster().orElseThrow()));
        if (stuck > 0) {
            warnings.add(StoreProgressReport.withoutQuorum(stuck));
        }
        int replicas = Math.min(origin.defaultReplicas(), begun.placement().defaultReplicas());
        return new StoreChangeReport(
                what,
                new PlanReport(Movement.between(origin, begun.placement(), replicas), warnings),
                begun,
                base.attendance().slotBytes(),
                outcome,
                outcome == Outcome.DRY_RUN ? base.map() : begun);
    }

    /** Returns the report once the change has ended in {@code last}. */
    public StoreChangeReport done(ClusterMap last) {
        return new StoreChangeReport(what, plan, begun, slotBytes, Outcome.DONE, last);
    }

    /** Says in a sentence what is copied. */
    public String summary() {
        int copies = copies(new Seating(begun).owed());
        if (copies == 0) {
            return "To " + what + ", nothing is copied.";
        }
        return "To " + what + ", the store makes " + Words.count(copies, "copy") + " of slots, "
                + Words.percent(StoreCluster.shareToCopy(begun)) + " of all"
                + (slotBytes.isPresent() ? ", or about " + bytes(copies) : "") + ".";
    }

    @Override
    public Page page() {
        Map<Member, Integer> owed = new Seating(begun).owed();
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Table(
                "What is copied",
                List.of(
                        Block.Column.text("to"),
                        Block.Column.text("address"),
                        Block.Column.number("slots"),
                        Block.Column.number("about")),
                "",
                owed.entrySet().stream()
                        .map(to -> new Block.Row(
                                List.of(
                                        to.getKey().name(),
                                        to.getKey().address(),
                                        Words.count(to.getValue()),
                                        bytes(to.getValue())),
                                Block.Bar.of((double) to.getValue() / SlotTable.SLOTS),
                                to.getValue()))
                        .toList()));
        Page planned = plan.page();
        // A node that only gets a new disk keeps its place, and the placement has nothing to show.
        blocks.addAll(
                plan.movement().moved() > 0 ? planned.blocks() : List.of(new Block.Notes("Warnings", plan.remarks())));
        String throttle = begun.storeChange()
                .map(StoreChange::throttle)
                .map(set -> " Throttle: " + StoreStatus.describe(set) + ".")
                .orElse("");
        return new Page(
                "Change", planned.subject() + throttle, summary() + " " + outcome.sentence(latest.epoch()), blocks);
    }

    private String bytes(int copies) {
        return slotBytes.isPresent() ? Words.bytes(copies * slotBytes.getAsDouble()) : "-";
    }

    private static int copies(Map<Member, Integer> owed) {
        return owed.values().stream().mapToInt(Integer::intValue).sum();
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        int copies = copies(new Seating(begun).owed());
        json.writeNumberProperty("epoch", latest.epoch());
        json.writeStringProperty("outcome", outcome.name().toLowerCase(Locale.ROOT));
        Json.object(json, "copy", () -> {
            json.writeNumberProperty("slots", copies);
            json.writeNumberProperty("share", StoreCluster.shareToCopy(begun));
            slotBytes.ifPresent(mean -> json.writeNumberProperty("planned_bytes", Math.round(copies * mean)));
            if (outcome == Outcome.DONE) {
                json.writeNumberProperty(
                        "copied_bytes", latest.roster().orElseThrow().copiedBytes());
            }
        });
        plan.writeProperties(json);
    }
}
