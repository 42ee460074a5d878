package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Racks;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Requirements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Judges tables, planned or stored, by their contents alone. It shares no logic with the planner, on purpose. */
final class TableCheck {
    private static final double MOST_COPIES = 1.02;
    private static final double MOST_OWNED = 1.03;
    private static final double LEAST_COPIES = 0.9;

    private TableCheck() {}

    /** Refuses nodes that no table can be made of. */
    static void requireRoom(Topology topology, int replicas) {
        Requirements.noTokens(SlotTable.NAME, topology);
        if (replicas < 1 || replicas > SlotTable.MAX_REPLICAS) {
            throw new PlacementException(
                    "a slot has from 1 to " + SlotTable.MAX_REPLICAS + " replicas, not " + replicas);
        }
        Requirements.enoughNodes(topology, replicas);
    }

    /** Refuses a table in which some slot's copies are not as far apart as they could be. */
    static void requireLegal(Topology topology, int replicas, int[] holders) {
        if (holders.length != SLOTS * replicas) {
            throw new PlacementException("the table has " + holders.length + " copies, not " + SLOTS * replicas);
        }
        for (int node : holders) {
            if (node < 0 || node >= topology.size()) {
                throw new PlacementException("the table names node " + node + " of " + topology.size());
            }
        }
        int[] inRack = new int[topology.racks().count()];
        int[] row = {};
        for (int slot = 0, at = 0; slot < SLOTS; slot++, at += replicas) {
            if (!Arrays.equals(row, 0, row.length, holders, at, at + replicas)) {
                row = Arrays.copyOfRange(holders, at, at + replicas);
                requireApart(topology, slot, row, inRack);
            }
        }
    }

    // Each copy in turn must go to a rack that holds the fewest so far, so the first few replicas are spread too.
    private static void requireApart(Topology topology, int slot, int[] row, int[] inRack) {
        Racks racks = topology.racks();
        Node owner = topology.node(row[0]);
        for (int rank = 0; rank < row.length; rank++) {
            Node node = topology.node(row[rank]);
            if (!node.isActive()) {
                throw new PlacementException(owner, "slot " + slot + " has a copy on " + node + ", whose weight is 0");
            }
            for (int earlier = 0; earlier < rank; earlier++) {
                if (row[earlier] == row[rank]) {
                    throw new PlacementException(owner, "slot " + slot + " has two copies on " + node);
                }
            }
            int held = inRack[racks.of(row[rank])]++;
            for (int other = 0; held > 0 && other < inRack.length; other++) {
                if (inRack[other] < Math.min(held, racks.size(other))) {
                    throw new PlacementException(
                            owner,
                            "slot " + slot + " has " + (held + 1) + " copies in rack " + node.rack()
                                    + " while another rack has " + inRack[other]);
                }
            }
        }
        for (int node : row) {
            inRack[racks.of(node)] = 0;
        }
    }

    /** Throws an {@link IllegalStateException} if a planned table leaves a node empty, or fuller than it need be. */
    static void requireBalanced(SlotTable table) {
        int replicas = table.defaultReplicas();
        int[] held = count(table, replicas);
        double[] due = inSlots(FairShares.allowed(table.topology(), replicas), replicas);
        for (int node : table.topology().active()) {
            // Slots are whole, so where shares are a few slots each, some nodes must round up.
            double rounding = 1 + due[node] * table.topology().activeCount() / SLOTS;
            if (held[node] == 0 || held[node] > due[node] * MOST_COPIES + rounding) {
                throw new IllegalStateException("the planner gave "
                        + table.topology().node(node) + " " + held[node] + " slots where " + due[node] + " are due");
            }
        }
    }

    /** Says where a table misses the planner's goals for balance, and why. */
    static List<String> shortfalls(SlotTable table) {
        Topology topology = table.topology();
        int replicas = table.defaultReplicas();
        double[] due = inSlots(FairShares.allowed(topology, replicas), replicas);
        double[] dueOwned = inSlots(FairShares.byWeight(topology), 1);
        int[] held = count(table, replicas);
        int[] owned = count(table, 1);
        int fullest = topology.active()[0];
        int emptiest = fullest;
        int busiest = fullest;
        for (int node : topology.active()) {
            fullest = held[node] / due[node] > held[fullest] / due[fullest] ? node : fullest;
            emptiest = (held[node] + 1) / due[node] < (held[emptiest] + 1) / due[emptiest] ? node : emptiest;
            busiest = owned[node] / dueOwned[node] > owned[busiest] / dueOwned[busiest] ? node : busiest;
        }
        List<String> found = new ArrayList<>();
        if (held[fullest] > due[fullest] * MOST_COPIES) {
            found.add(excess(topology.node(fullest), "holds", held[fullest], due[fullest]));
        } else if (owned[busiest] > dueOwned[busiest] * MOST_OWNED) {
            found.add(excess(topology.node(busiest), "is the first replica of", owned[busiest], dueOwned[busiest]));
        }
        if (held[emptiest] + 1 < due[emptiest] * LEAST_COPIES) {
            found.add(compared(topology.node(emptiest), "holds", held[emptiest], due[emptiest])
                    + " Filling it at once would move extra data, so later changes fill it.");
        }
        return List.copyOf(found);
    }

    private static String excess(Node node, String verb, int slots, double due) {
        return compared(node, verb, slots, due)
                + (slots < due + 2
                        ? " A slot cannot be split, and 16,384 are too few to match so small a share."
                        : " The table does not suit these nodes; plan a change to even it out.");
    }

    private static String compared(Node node, String verb, int slots, double due) {
        return String.format(
                Locale.ROOT,
                "%s %s %,d %s where its share is %,.2f.",
                node,
                verb,
                slots,
                slots == 1 ? "slot" : "slots",
                due);
    }

    private static int[] count(SlotTable table, int ranks) {
        int[] counts = new int[table.topology().size()];
        for (int slot = 0; slot < SLOTS; slot++) {
            for (int rank = 0; rank < ranks; rank++) {
                counts[table.replicaIndexOf(slot, rank)]++;
            }
        }
        return counts;
    }

    private static double[] inSlots(double[] shares, int replicas) {
        return Arrays.stream(shares).map(share -> share * SLOTS * replicas).toArray();
    }
}
