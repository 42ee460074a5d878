package dev.ringway.bench.lookups;

import dev.ringway.bench.Contest;
import dev.ringway.bench.Contest.Run;
import dev.ringway.bench.Keys;
import dev.ringway.bench.Table;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import java.util.List;
import org.openjdk.jol.info.GraphLayout;

/** {@code ./benchmark lookups [PATTERN]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) {
        Contest contest = new Contest(args);
        Run treeMap = peer("TreeMap", "treeMap");
        Run hash4j = peer("hash4j", "hash4jJump");
        Run usualRendezvous = peer("a hash of key + name a node", "usualRendezvous");
        contest.row(ours("Ring", "ring"), treeMap, "4 / 5 / 10×");
        contest.row(
                Run.of("Building a ring", Lookups.class, "buildRing"),
                peer("TreeMap", "buildTreeMap"),
                "4×",
                List.of(1000));
        contest.row(ours("Jump", "jump"), hash4j, "ahead");
        contest.row(ours("Jump", "jump"), peer("Guava", "guavaJump"), "5×");
        contest.row(ours("Rendezvous", "rendezvous"), usualRendezvous, "10 / 30 / 50×");
        contest.row(ours("Rendezvous", "rendezvous"), peer("the same in a reused buffer", "tunedRendezvous"), "");
        contest.row(ours("Rendezvous, weighted", "rendezvous").with("weighted", true), usualRendezvous, "");
        contest.row(ours("Maglev", "maglev"), treeMap, "");
        contest.row(ours("Multi-probe", "multi-probe"), treeMap, "");
        Run walk = peer("TreeMap", "treeMapReplicas");
        for (String algorithm : List.of("ring", "slots", "jump")) {
            contest.row(replicas(algorithm, algorithm), walk, "");
        }
        contest.row(replicas("weighted rendezvous", "rendezvous").with("weighted", true), walk, "");
        contest.row(ours("Ring, large", "ring"), treeMap, "", List.of(10_000));
        contest.row(
                ours("Ring, UUID keys", "ring").with("shape", Keys.UUIDS),
                treeMap.with("shape", Keys.UUIDS),
                "",
                List.of(100));
        contest.row(
                ours("Ring, long keys", "ring").with("shape", Keys.LONG),
                treeMap.with("shape", Keys.LONG),
                "",
                List.of(100));
        contest.row(
                ours("Ring, non-ASCII keys", "ring").with("shape", Keys.NON_ASCII),
                treeMap.with("shape", Keys.NON_ASCII),
                "",
                List.of(100));
        contest.print();
        if (args.length == 0) {
            printMemory();
        }
    }

    private static Run ours(String label, String algorithm) {
        return Run.of(label, Lookups.class, "ringway").with("algorithm", algorithm);
    }

    private static Run replicas(String label, String algorithm) {
        return Run.of("Three replicas, " + label, Lookups.class, "ringwayReplicas")
                .with("algorithm", algorithm);
    }

    private static Run peer(String label, String method) {
        return Run.of(label, Lookups.class, method);
    }

    private static void printMemory() {
        // JOL cannot otherwise read the fields of records.
        System.setProperty("jol.magicFieldOffset", "true");
        List<String> names = Lookups.names(1000);
        double ours = megabytes(Placements.ring(Topology.named(names.toArray(new String[0]))));
        double peer = megabytes(new TreeMapRing(names, Placements.DEFAULT_POINTS));
        Table table = new Table("Memory at 1,000 nodes", "Ours, MB", "TreeMap, MB", "Ratio", "Goal");
        table.add("Ring", Table.figure(ours), Table.figure(peer), Table.ratio(peer / ours), "4×");
        table.print();
    }

    private static double megabytes(Object root) {
        return (double) GraphLayout.parseInstance(root).totalSize() / 1e6;
    }
}
