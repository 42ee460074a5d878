package dev.ringway.report;

import static dev.ringway.report.page.Words.list;
import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.ownership.Balance;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.Transfer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JsonGenerator;

/**
 * What a change moves, from whom to whom, and the balance on either side of it.
 *
 * @param remarks the caller's own warnings about the change
 */
public record PlanReport(Movement movement, List<String> remarks, Optional<Transfer> transfer) implements Report {
    public PlanReport(Movement movement, List<String> remarks) {
        this(movement, remarks, Optional.empty());
    }

    @Override
    public Page page() {
        Scheme from = movement.before().placement().scheme();
        Scheme to = movement.after().placement().scheme();
        String unit = Shares.unit(movement.after());
        String answer = change().phrase()
                + (movement.moved() == 0
                        ? " moves no " + unit + "."
                        : " moves " + percent(movement.moved()) + " of the " + unit
                                + "; the least for an even result is " + percent(movement.minimum()) + ".");
        List<Block> blocks = new ArrayList<>(List.of(facts()));
        blocks.addAll(Pictures.of(movement));
        blocks.addAll(List.of(flows(), shares()));
        transfer.ifPresent(known -> blocks.addAll(TransferSection.blocks(known)));
        blocks.add(new Block.Notes("Warnings", warnings()));
        return new Page(
                "Plan",
                (from.equals(to) ? from.toString() : "From " + from + " to " + to) + ". "
                        + Shares.method(movement.after()),
                answer,
                blocks);
    }

    private ChangeSummary change() {
        return new ChangeSummary(movement.before().topology(), movement.after().topology());
    }

    private Block.Facts facts() {
        Balance before = movement.before().balance();
        Balance after = movement.after().balance();
        String verdict;
        if (movement.needless() >= 0.000005) {
            verdict = percent(movement.needless()) + " is only exchanged between nodes";
        } else if (movement.moved() < movement.minimum() * 0.995) {
            verdict = "below the least, as the gainers get less than is fair";
        } else {
            verdict = "none of it needlessly";
        }
        return new Block.Facts(List.of(
                new Block.Fact("Moves", percent(movement.moved()), verdict),
                new Block.Fact("Least possible", percent(movement.minimum()), "from one even placement to another"),
                new Block.Fact(
                        "Fullest node",
                        times(after.maxOverMean()),
                        "its fair share; " + times(before.maxOverMean()) + " before"),
                new Block.Fact(
                        "Deviation",
                        percent(after.stddevOverMean()),
                        "of a fair share; " + percent(before.stddevOverMean()) + " before")));
    }

    private Block.Table flows() {
        return new Block.Table(
                "What moves",
                List.of(Block.Column.text("from"), Block.Column.text("to"), Block.Column.number("share")),
                " ",
                movement.flows().stream()
                        .map(flow -> new Block.Row(
                                List.of(flow.from().name(), flow.to().name(), percent(flow.share())),
                                Block.Bar.of(flow.share()),
                                flow.share()))
                        .toList());
    }

    private Block.Table shares() {
        Ownership before = movement.before();
        Ownership after = movement.after();
        List<Node> nodes = new ArrayList<>(after.topology().nodes());
        nodes.addAll(change().removed());
        Shares.NodeColumns columns = Shares.NodeColumns.of(nodes);
        List<Block.Row> rows = new ArrayList<>();
        for (Node node : nodes) {
            int index = after.topology().indexOf(node.name());
            double earlier = before.share(node.name());
            double later = after.share(node.name());
            rows.add(new Block.Row(
                    columns.cells(
                            node,
                            before.topology().contains(node.name()) ? percent(earlier) : "-",
                            index < 0 ? "-" : percent(later),
                            index < 0 ? "-" : percent(after.fairShare(index)),
                            index < 0 ? "-" : times(Shares.load(after, index))),
                    new Block.Bar(earlier, later),
                    Math.abs(later - earlier)));
        }
        return new Block.Table(
                "Share of the " + Shares.unit(after),
                columns.headings("before", "after", "fair", "load"),
                "change",
                rows);
    }

    private List<String> warnings() {
        List<String> later = Shares.warnings(movement.after());
        Set<String> warnings = new LinkedHashSet<>(remarks);
        for (String warning : movement.before().placement().warnings()) {
            warnings.add(later.contains(warning) ? warning : "Before the change: " + warning);
        }
        warnings.addAll(later);
        List<Node> readdressed = change().changed(Node::address);
        if (!readdressed.isEmpty()) {
            warnings.add("The address of " + list(readdressed) + " changes. Keys that stay with a name do not count as"
                    + " moved, so a new machine must be given the old one's data.");
        }
        return List.copyOf(warnings);
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        writeTotals(json, movement);
        Json.objects(json, "flows", movement.flows(), flow -> {
            json.writeStringProperty("from", flow.from().name());
            json.writeStringProperty("to", flow.to().name());
            json.writeNumberProperty("share", flow.share());
        });
        Json.object(json, "before", () -> Shares.writeProperties(json, movement.before()));
        Json.object(json, "after", () -> Shares.writeProperties(json, movement.after()));
        transfer.ifPresent(known -> Json.object(json, "transfer", () -> TransferSection.writeProperties(json, known)));
        Json.strings(json, "warnings", warnings());
    }

    static void writeTotals(JsonGenerator json, Movement movement) {
        json.writeNumberProperty("moved", movement.moved());
        json.writeNumberProperty("minimum", movement.minimum());
        json.writeNumberProperty("needless", movement.needless());
        Json.basis(json, movement.after().basis());
    }
}
