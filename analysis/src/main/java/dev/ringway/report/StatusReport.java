package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.list;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Handover;
import dev.ringway.cluster.Registration;
import dev.ringway.placement.Node;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;

/** A cluster's map, any change under way, and the epoch that each registered process holds. */
public record StatusReport(ClusterState state) implements Report {
    @Override
    public Page page() {
        ClusterMap map = state.map();
        String answer = "Epoch " + map.epoch() + ", "
                + count(map.placement().topology().size(), "node") + ". "
                + (map.handover().isPresent() ? progress(state) : agreement());
        return new Page(
                "Status",
                map.placement().scheme() + ". Cluster " + map.cluster() + ".",
                answer,
                List.of(nodes(), processes(), new Block.Notes("Warnings", warnings())));
    }

    /** Says in a sentence how far the change under way has come, and who is awaited. */
    public static String progress(ClusterState state) {
        Handover open = state.map().handover().orElseThrow();
        List<String> awaited = names(state.awaited());
        return "Under way: " + what(state.map()) + ", at the step " + step(open)
                + (open.portions() == 1 ? "" : " of portion " + open.portion() + " of " + open.portions())
                + (awaited.isEmpty() ? "." : ", waiting for " + list(awaited) + ".");
    }

    private String agreement() {
        List<String> behind = names(state.processes().stream()
                .filter(process -> !process.holds(state.map()))
                .toList());
        if (state.processes().isEmpty()) {
            return "No process is registered.";
        }
        return behind.isEmpty() ? "Every registered process holds it." : "It is not held by " + list(behind) + ".";
    }

    private Block.Table nodes() {
        List<Block.Row> rows = new ArrayList<>();
        List<Node> nodes = new ArrayList<>(state.map().placement().topology().nodes());
        nodes.addAll(joining());
        Shares.NodeColumns columns = Shares.NodeColumns.of(nodes);
        boolean changing = state.map().handover().isPresent();
        for (Node node : nodes) {
            String fate = fate(node);
            List<String> cells = changing ? columns.cells(node, fate) : columns.cells(node);
            rows.add(new Block.Row(cells, Block.Bar.of(0), fate.isEmpty() ? 0 : 1));
        }
        return new Block.Table("Nodes", changing ? columns.headings("change") : columns.headings(), "", rows);
    }

    private List<Node> joining() {
        return state.map().handover().stream()
                .flatMap(open -> open.target().topology().nodes().stream())
                .filter(node -> !state.map().placement().topology().contains(node.name()))
                .toList();
    }

    private String fate(Node node) {
        return state.map()
                .handover()
                .map(open -> {
                    if (!open.from().topology().contains(node.name())) {
                        return "joining";
                    }
                    if (!open.to().topology().contains(node.name())) {
                        return "leaving";
                    }
                    return open.from()
                                    .topology()
                                    .node(node.name())
                                    .equals(open.to().topology().node(node.name()))
                            ? ""
                            : "changing";
                })
                .orElse("");
    }

    private Block.Table processes() {
        List<Block.Row> rows = new ArrayList<>();
        for (Registration process : state.processes()) {
            String details =
                    process.details().entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
            rows.add(new Block.Row(
                    List.of(
                            process.name(),
                            process.epoch() == 0 ? "-" : Long.toString(process.epoch()),
                            process.takesPart() ? "takes part" : "observes",
                            details),
                    Block.Bar.of(0),
                    process.holds(state.map()) ? 0 : 1));
        }
        return new Block.Table(
                "Processes",
                List.of(
                        Block.Column.text("name"),
                        Block.Column.number("epoch"),
                        Block.Column.text("role"),
                        Block.Column.text("details")),
                "",
                rows);
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (Registration process : state.processes()) {
            if (!process.refusal().isEmpty()) {
                warnings.add(process.name() + " refuses this map: " + process.refusal());
            }
            if (!process.veto().isEmpty()) {
                warnings.add(process.name() + " allows no change that moves keys: " + process.veto());
            }
        }
        return warnings;
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        ClusterMap map = state.map();
        json.writeStringProperty("cluster", map.cluster());
        json.writeNumberProperty("epoch", map.epoch());
        Json.scheme(json, map.placement().scheme());
        writeNodes(json, map.placement().topology().nodes());
        map.handover()
                .ifPresent(open -> Json.object(json, "change", () -> {
                    json.writeStringProperty("what", what(map));
                    json.writeStringProperty("step", step(open));
                    json.writeNumberProperty("portion", open.portion());
                    json.writeNumberProperty("portions", open.portions());
                    json.writeBooleanProperty("aborted", open.aborted());
                    Json.strings(json, "awaited", names(state.awaited()));
                    writeNodes(json, open.to().topology().nodes());
                }));
        Json.objects(json, "processes", state.processes(), process -> {
            json.writeStringProperty("name", process.name());
            json.writeNumberProperty("epoch", process.epoch());
            json.writeBooleanProperty("takes_part", process.takesPart());
            Json.object(json, "details", () -> process.details().forEach(json::writeStringProperty));
        });
        Json.strings(json, "warnings", warnings());
    }

    private static void writeNodes(JsonGenerator json, List<Node> nodes) {
        Json.objects(json, "nodes", nodes, node -> {
            json.writeStringProperty("name", node.name());
            json.writeStringProperty("address", node.address());
            json.writeName("weight").writeNumber(node.weightText());
            json.writeStringProperty("rack", node.rack());
        });
    }

    private static String what(ClusterMap map) {
        return map.latestEvent().map(Event::what).orElse("a change");
    }

    private static String step(Handover open) {
        return open.step().name().toLowerCase(Locale.ROOT);
    }

    private static List<String> names(List<Registration> processes) {
        return processes.stream().map(Registration::name).toList();
    }
}
