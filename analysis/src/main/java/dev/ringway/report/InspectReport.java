package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.ownership.Balance;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Topology;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.Risk;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** One placement's shares, balance and risk. */
public record InspectReport(Ownership ownership) implements Report {
    @Override
    public Page page() {
        Topology topology = ownership.topology();
        Balance balance = ownership.balance();
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Facts(List.of(
                new Block.Fact("Fullest node", times(balance.maxOverMean()), "its fair share"),
                new Block.Fact("Emptiest node", times(balance.minOverMean()), "its fair share"),
                new Block.Fact("Deviation", percent(balance.stddevOverMean()), "of a fair share"))));
        blocks.addAll(Pictures.of(ownership));
        blocks.add(shares());
        blocks.add(new Block.Notes("Risk", risks()));
        blocks.add(new Block.Notes("Warnings", Shares.warnings(ownership)));
        return new Page(
                "Shares",
                ownership.placement().scheme() + ". " + Shares.method(ownership),
                "The fullest of " + count(topology.size(), "node") + " is " + topology.node(balance.fullest()) + ", at "
                        + times(balance.maxOverMean()) + " its fair share.",
                blocks);
    }

    private Block.Table shares() {
        Shares.NodeColumns columns = Shares.NodeColumns.of(ownership.topology().nodes());
        List<Block.Row> rows = new ArrayList<>();
        for (int index : Shares.indexes(ownership.topology())) {
            double load = Shares.load(ownership, index);
            rows.add(new Block.Row(
                    columns.cells(
                            ownership.topology().node(index),
                            percent(ownership.share(index)),
                            percent(ownership.fairShare(index)),
                            times(load)),
                    Block.Bar.of(ownership.share(index)),
                    Math.abs(load - 1)));
        }
        return new Block.Table(
                "Share of the " + Shares.unit(ownership), columns.headings("share", "fair", "load"), " ", rows);
    }

    private List<String> risks() {
        Risk risk = Risk.of(ownership);
        int replicas = ownership.replicas();
        List<String> risks = new ArrayList<>();
        risks.add("Losing " + risk.node().name() + " takes " + (replicas == 1 ? "the only copy" : "one copy") + " of "
                + percent(risk.node().share() * replicas) + " of the keys.");
        risk.rack()
                .ifPresent(rack -> risks.add("Losing rack " + rack.name() + " takes " + percent(rack.share())
                        + " of the " + Shares.unit(ownership) + "."));
        int racks = ownership.topology().racks().count();
        if (replicas > racks) {
            risks.add("With " + count(replicas, "copy") + " on " + count(racks, "rack")
                    + ", one rack's failure takes several copies of a key.");
        }
        return risks;
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        Shares.writeProperties(json, ownership);
        Risk risk = Risk.of(ownership);
        Json.object(json, "risk", () -> {
            writeLoss(json, "node", risk.node());
            risk.rack().ifPresent(rack -> writeLoss(json, "rack", rack));
        });
        Json.strings(json, "warnings", Shares.warnings(ownership));
    }

    private static void writeLoss(JsonGenerator json, String kind, Risk.Loss loss) {
        Json.object(json, kind, () -> {
            json.writeStringProperty("name", loss.name());
            json.writeNumberProperty("share", loss.share());
        });
    }
}
