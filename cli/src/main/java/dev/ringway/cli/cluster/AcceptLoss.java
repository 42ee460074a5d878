package dev.ringway.cli.cluster;

import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Loss;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreProposal;
import dev.ringway.report.page.Words;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ringway cluster accept-loss}. */
@Command(
        name = "accept-loss",
        description = "Let a store's slots go on with what is left, when most of their copies are gone for good.",
        footer = {
            "",
            "Acknowledged writes may be lost, and deleted keys may return. Try --dry-run first.",
            "Each named node must then be started with a new data folder, or be replaced or removed."
        })
final class AcceptLoss extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "A node whose disk is lost.")
    List<String> names = new ArrayList<>();

    @Mixin
    Guards guards = new Guards();

    @Mixin
    Waiting waiting = new Waiting();

    @Mixin
    StoreFlags flags = new StoreFlags();

    @Override
    void run(Cluster cluster) {
        List<String> lost = names.stream().map(String::strip).distinct().toList();
        ClusterState state = Leases.outlast(parent, cluster, cluster.state(), lost);
        guards.requireEpoch(state.map().epoch());
        StoreProposal proposal = StoreProposal.acceptingLossOf(state, lost);
        new StoreChanging(this, cluster, state, guards, waiting, flags).make(proposal, remarks(proposal.loss()));
    }

    private static List<String> remarks(Loss loss) {
        List<String> remarks = new ArrayList<>();
        if (loss.behind() > 0) {
            remarks.add(
                    "In " + Words.count(loss.behind(), "slot") + " only a minority of the copies is left. Writes and"
                            + " deletes that had not reached it are lost.");
        }
        if (loss.emptied() > 0) {
            remarks.add("In " + Words.count(loss.emptied(), "slot") + " no whole copy is left, and the keys are lost.");
        }
        return remarks;
    }
}
