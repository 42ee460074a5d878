package dev.ringway.cli.cluster;

import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.ServersOptions;
import dev.ringway.cluster.ClusterState;
import dev.ringway.membership.Cluster;
import dev.ringway.report.StatusReport;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringway cluster init}. */
@Command(name = "init", description = "Make the first map, from a servers file.")
final class InitCommand extends Subcommand {
    @Mixin
    ServersOptions servers = new ServersOptions();

    @Override
    void run(Cluster cluster) {
        Placed placed = servers.load(console());
        placed.placement().warnings().forEach(console()::warn);
        if (placed.replicas() != placed.placement().defaultReplicas()) {
            console()
                    .warn("a map of " + placed.placement().scheme().name()
                            + " keeps no count of replicas; each lookup says how many it wants");
        }
        print(new StatusReport(new ClusterState(cluster.init(placed.placement()), List.of())));
        if (cluster.home().isOpenToAll()) {
            console()
                    .warn("anyone who reaches " + cluster.home().where() + " may change this map, and so send its"
                            + " clients and their passwords elsewhere; "
                            + (cluster.home().where().startsWith("zk:")
                                    ? "close it with 'ringway cluster access --revoke-others' and a login or a certificate"
                                    : "turn on etcd's authentication"));
        }
    }
}
