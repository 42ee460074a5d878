package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Roster.Run;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where each slot of a store is, beside where it should be. A change is nothing but the difference, so any node can
 * take it a step further from the map alone. Immutable.
 */
public final class Seating {
    private final ClusterMap map;
    private final Roster roster;
    private final SlotSeats[] seats = new SlotSeats[SlotTable.SLOTS];
    private final List<List<Long>> targets = new ArrayList<>(SlotTable.SLOTS);

    /** A slot whose copy has finished, under the joint entry of {@code epoch}. */
    public record Copied(int slot, long epoch, long bytes) {}

    /** Throws a {@link PlacementException} unless the map is a store's. */
    public Seating(ClusterMap map) {
        this.map = map;
        roster = map.roster().orElseThrow(() -> new PlacementException("the map belongs to no store"));
        for (Run run : roster.runs()) {
            SlotSeats alike = new SlotSeats(run.epoch(), run.replicas(), run.next());
            Arrays.fill(seats, run.slots().first(), run.slots().last() + 1, alike);
        }
        if (!(map.placement() instanceof SlotTable table) || table.defaultReplicas() > Roster.MAX_REPLICAS) {
            throw new PlacementException(
                    "a store needs a slot table with at most " + Roster.MAX_REPLICAS + " replicas");
        }
        Map<String, Long> ids = new HashMap<>();
        for (Node node : table.topology().nodes()) {
            Member member = roster.memberFor(node.name())
                    .orElseThrow(() -> new PlacementException("the store has no member for " + node.name()));
            ids.put(node.name(), member.id());
        }
        for (SlotTable.Run run : table.runs()) {
            List<Long> target =
                    run.replicas().stream().map(Node::name).map(ids::get).toList();
            targets.addAll(Collections.nCopies(run.slots().size(), target));
        }
    }

    public ClusterMap map() {
        return map;
    }

    public Roster roster() {
        return roster;
    }

    /** Returns the slots that are not yet where they should be, in order. */
    public IntStream unsettled() {
        return IntStream.range(0, SlotTable.SLOTS).filter(slot -> !seats[slot].isAt(targets.get(slot)));
    }

    public boolean isJoint(int slot) {
        return seats[slot].isJoint();
    }

    /** Returns the members that must be given a copy of the slot. */
    public List<Long> joiners(int slot) {
        return targets.get(slot).stream()
                .filter(member -> !seats[slot].isHeldBy(member))
                .toList();
    }

    /** Returns how many copies of slots each member must still be given, leaving out those that get none. */
    public Map<Member, Integer> owed() {
        Map<Long, Integer> copies = new HashMap<>();
        unsettled().forEach(slot -> joiners(slot).forEach(member -> copies.merge(member, 1, Integer::sum)));
        Map<Member, Integer> owed = new LinkedHashMap<>();
        roster.members()
                .forEach(member ->
                        Optional.ofNullable(copies.get(member.id())).ifPresent(count -> owed.put(member, count)));
        return owed;
    }

    /** Returns the unsettled slots whose handover can finish with these members alone. */
    public BitSet movableWith(Set<Long> members) {
        BitSet movable = new BitSet(SlotTable.SLOTS);
        for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
            List<Long> target = targets.get(slot);
            if (slot > 0 && seats[slot].equals(seats[slot - 1]) && target.equals(targets.get(slot - 1))) {
                movable.set(slot, movable.get(slot - 1));
            } else if (!seats[slot].isAt(target)) {
                movable.set(
                        slot,
                        members.containsAll(joiners(slot))
                                && seats[slot].handOver(target).canServeWith(members));
            }
        }
        return movable;
    }

    /** Returns whether that change is still the one under way, whatever its throttle. */
    public boolean isAt(StoreChange change) {
        return roster.change().filter(open -> open.begun() == change.begun()).isPresent();
    }

    /** Returns how many slots cannot serve with these members alone. */
    public int withoutQuorum(Set<Long> members) {
        return roster.runs().stream()
                .filter(run -> !seats[run.slots().first()].canServeWith(members))
                .mapToInt(run -> run.slots().size())
                .sum();
    }

    /** Returns whether the slot is still in the handover that was copied. An abort since then has voided the copy. */
    public boolean mayFlip(Copied copy) {
        return isJoint(copy.slot) && seats[copy.slot].epoch() == copy.epoch;
    }

    /**
     * Returns the next map, unless there is nothing to do: it flips what may be flipped, begins the handovers that are
     * still due, or else ends a change that has moved every slot.
     */
    public Optional<ClusterMap> step(Collection<Copied> copied, Collection<Integer> toBegin) {
        if (roster.change().isEmpty()) {
            return Optional.empty();
        }
        if (unsettled().findAny().isEmpty()) {
            return Optional.of(map.next(map.placement(), roster.withoutChange()));
        }
        SlotSeats[] next = seats.clone();
        long bytes = roster.copiedBytes();
        for (Copied copy : copied) {
            if (mayFlip(copy)) {
                next[copy.slot] = seats[copy.slot].flip();
                bytes += copy.bytes;
            }
        }
        for (int slot : toBegin) {
            if (!isJoint(slot) && !seats[slot].isAt(targets.get(slot))) {
                next[slot] = seats[slot].handOver(targets.get(slot));
            }
        }
        return Arrays.equals(next, seats)
                ? Optional.empty()
                : Optional.of(map.next(
                        map.placement(),
                        new Roster(roster.lastId(), roster.members(), runsOf(next), roster.change(), bytes)));
    }

    /** Returns the runs once no slot waits for a lost majority, and no handover leads elsewhere than to its target. */
    List<Run> redirected(Set<Long> survivors) {
        SlotSeats[] next = seats.clone();
        for (int slot = 0; slot < next.length; slot++) {
            List<Long> target = targets.get(slot);
            if (!next[slot].hasQuorumIn(survivors)) {
                next[slot] = next[slot].cut(survivors, target.get(0));
            } else if (next[slot].isJoint() && !next[slot].leadsTo(target)) {
                next[slot] = next[slot].abort();
            }
        }
        return runsOf(next);
    }

    private static List<Run> runsOf(SlotSeats[] seats) {
        List<Run> runs = new ArrayList<>();
        for (int first = 0, slot = 1; slot <= seats.length; slot++) {
            SlotSeats alike = seats[first];
            if (slot == seats.length || !seats[slot].equals(alike)) {
                runs.add(new Run(new SlotRange(first, slot - 1), alike.epoch(), alike.replicas(), alike.next()));
                first = slot;
            }
        }
        return runs;
    }
}
