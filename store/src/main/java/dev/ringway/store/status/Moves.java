package dev.ringway.store.status;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Seating;
import dev.ringway.placement.Node;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a planned change has yet to do: the slots that are not where the placement wants them.
 *
 * @param copying how many of those slots are being handed over now
 * @param flows how many copies go from one node to another; a copy that no node gives up comes from its owner
 */
public record Moves(List<SlotRange> ranges, int copying, Map<Flow, Integer> flows) {
    /** Two nodes by name. */
    public record Flow(String from, String to) {}

    public static Moves of(ClusterMap map) {
        List<SlotRange> ranges = new ArrayList<>();
        Map<Flow, Integer> flows = new LinkedHashMap<>();
        if (map.storeChange().isEmpty()) {
            return new Moves(ranges, 0, flows);
        }
        Seating seating = new Seating(map);
        Roster roster = seating.roster();
        Map<Long, Member> members = roster.members().stream().collect(Collectors.toMap(Member::id, member -> member));
        BitSet unsettled = new BitSet();
        seating.unsettled().forEach(unsettled::set);
        for (Roster.Run run : roster.runs()) {
            List<Member> holders = run.replicas().stream()
                    .map(seat -> members.get(seat.member()))
                    .toList();
            IntStream.rangeClosed(run.slots().first(), run.slots().last())
                    .filter(unsettled::get)
                    .forEach(slot -> {
                        extend(ranges, new SlotRange(slot, slot));
                        List<String> wanted = ((SlotTable) map.placement())
                                .replicasOf(slot).stream().map(Node::name).toList();
                        Iterator<Member> givers = holders.stream()
                                .filter(holder -> roster.isLeaving(holder) || !wanted.contains(holder.name()))
                                .iterator();
                        for (Member joiner :
                                seating.joiners(slot).stream().map(members::get).toList()) {
                            Member giver = givers.hasNext() ? givers.next() : holders.get(0);
                            flows.merge(new Flow(giver.name(), joiner.name()), 1, Integer::sum);
                        }
                    });
        }
        return new Moves(
                ranges, (int) unsettled.stream().filter(seating::isJoint).count(), flows);
    }

    public int slots() {
        return ranges.stream().mapToInt(SlotRange::size).sum();
    }

    private static void extend(List<SlotRange> ranges, SlotRange next) {
        int last = ranges.size() - 1;
        boolean touches = last >= 0 && ranges.get(last).last() + 1 == next.first();
        ranges.add(touches ? new SlotRange(ranges.remove(last).first(), next.last()) : next);
    }
}
