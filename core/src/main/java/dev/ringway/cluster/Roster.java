package dev.ringway.cluster;

import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A store's part of the map: which disks hold each slot, and since when. The placement says where slots should be,
 * and this says where they are. Immutable.
 *
 * @param lastId the highest id ever given to a member, since none may be used twice
 * @param runs every slot once, in order
 * @param copiedBytes what the finished handovers of the latest change have sent
 */
public record Roster(
        long lastId, List<Member> members, List<Run> runs, Optional<StoreChange> change, long copiedBytes) {
    /** The most copies of a slot in a store. */
    public static final int MAX_REPLICAS = 8;

    /**
     * One disk of one node. A node that loses its disk comes back as another member.
     *
     * @param disk the mark of the data folder that took this place, or empty while none has
     */
    public record Member(long id, String name, String address, String disk) {
        public boolean isVacant() {
            return disk.isEmpty();
        }
    }

    /** A member's place in a slot, with the slot's epoch when it took that place. */
    public record Seat(long member, long joinedEpoch) {}

    /**
     * Neighbouring slots that are alike.
     *
     * @param epoch the slots' own, which rises with each change to their lists and only then
     * @param replicas in order of preference as coordinator
     * @param next the list that a handover leads to, or empty if there is none
     */
    public record Run(SlotRange slots, long epoch, List<Seat> replicas, List<Seat> next) {
        public Run {
            replicas = List.copyOf(replicas);
            next = List.copyOf(next);
            boolean legal = !replicas.isEmpty()
                    && Stream.of(replicas, next).allMatch(list -> isLegal(list, epoch))
                    && isOneSeatEach(Stream.concat(replicas.stream(), next.stream())
                            .distinct()
                            .toList());
            if (!legal) {
                throw new PlacementException("the slots " + slots + " need from 1 to " + MAX_REPLICAS
                        + " distinct members, each joined in an epoch from 1 to " + epoch);
            }
        }

        private static boolean isLegal(List<Seat> list, long epoch) {
            return list.size() <= MAX_REPLICAS
                    && isOneSeatEach(list)
                    && list.stream().allMatch(seat -> seat.joinedEpoch >= 1 && seat.joinedEpoch <= epoch);
        }

        private static boolean isOneSeatEach(List<Seat> seats) {
            return seats.stream().map(Seat::member).distinct().count() == seats.size();
        }
    }

    /** Throws a {@link PlacementException} unless every slot is held once, and by known members. */
    public Roster {
        members = List.copyOf(members);
        runs = List.copyOf(runs);
        Set<Long> ids = new HashSet<>();
        for (Member member : members) {
            if (member.id < 1 || member.id > lastId || !ids.add(member.id)) {
                throw new PlacementException("each member needs an id of its own, from 1 to " + lastId);
            }
        }
        int expected = 0;
        for (Run run : runs) {
            if (run.slots.first() != expected) {
                throw new PlacementException("the slots " + run.slots + " stand where slot " + expected + " is due");
            }
            if (!Stream.concat(run.replicas.stream(), run.next.stream()).allMatch(seat -> ids.contains(seat.member))) {
                throw new PlacementException("the slots " + run.slots + " name a member that is not listed");
            }
            expected = run.slots.last() + 1;
        }
        if (expected != SlotTable.SLOTS) {
            throw new PlacementException("no member holds slot " + expected);
        }
    }

    /** Makes a roster with no change under way. */
    public Roster(long lastId, List<Member> members, List<Run> runs) {
        this(lastId, members, runs, Optional.empty(), 0);
    }

    /** Returns the roster of a new store, in which every member is vacant. */
    public static Roster of(SlotTable table) {
        List<Member> members = new ArrayList<>();
        Map<String, Seat> seats = new HashMap<>();
        for (Node node : table.topology().nodes()) {
            members.add(new Member(members.size() + 1L, node.name(), node.address(), ""));
            seats.put(node.name(), new Seat(members.size(), 1));
        }
        List<Run> runs = table.runs().stream()
                .map(run -> new Run(
                        run.slots(),
                        1,
                        run.replicas().stream().map(Node::name).map(seats::get).toList(),
                        List.of()))
                .toList();
        return new Roster(members.size(), members, runs);
    }

    public Optional<Member> member(long id) {
        return members.stream().filter(member -> member.id == id).findFirst();
    }

    /** Returns the ids of the members that hold a slot. */
    public Set<Long> holders() {
        return runs.stream()
                .flatMap(run -> run.replicas().stream())
                .map(Seat::member)
                .collect(Collectors.toUnmodifiableSet());
    }

    public Optional<Member> memberOn(String disk) {
        return members.stream().filter(member -> member.disk.equals(disk)).findFirst();
    }

    /** Returns the place that a node of this name may take with an empty disk. */
    public Optional<Member> vacancyFor(String name) {
        return memberFor(name).filter(Member::isVacant);
    }

    /** Returns the member that a node of the placement stands for. One that it replaces may have the same name. */
    public Optional<Member> memberFor(String name) {
        return members.stream()
                .filter(member -> member.name.equals(name) && !isLeaving(member))
                .findFirst();
    }

    /** Returns whether the change under way ends by dropping the member. */
    public boolean isLeaving(Member member) {
        return change.isPresent() && change.get().leaving().contains(member.id);
    }

    Roster with(StoreChange open) {
        return new Roster(lastId, members, runs, Optional.of(open), copiedBytes);
    }

    /** Ends the change, once those who leave hold no slot. */
    Roster withoutChange() {
        List<Member> staying =
                members.stream().filter(member -> !isLeaving(member)).toList();
        return new Roster(lastId, staying, runs, Optional.empty(), copiedBytes);
    }

    /** Returns this roster with a vacant member bound to a disk for good. */
    public Roster enrolling(Member vacant, String disk) {
        if (!vacant.isVacant() || !members.contains(vacant)) {
            throw new PlacementException("the store has no vacant place for " + vacant.name);
        }
        Member enrolled = new Member(vacant.id, vacant.name, vacant.address, disk);
        return new Roster(
                lastId,
                members.stream()
                        .map(member -> member.equals(vacant) ? enrolled : member)
                        .toList(),
                runs,
                change,
                copiedBytes);
    }
}
