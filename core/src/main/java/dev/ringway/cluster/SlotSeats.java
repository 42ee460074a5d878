package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Seat;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One slot's lists. Each way to change them is a method here, and raises the slot's epoch.
 *
 * <pre>
 * one list    to joint by handOver
 * joint       to the new list by flip, once it is copied; to the old list by abort, at any time
 * either      to its survivors by cut, which an operator must ask for
 * </pre>
 */
record SlotSeats(long epoch, List<Seat> replicas, List<Seat> next) {
    boolean isJoint() {
        return !next.isEmpty();
    }

    boolean isAt(List<Long> members) {
        return !isJoint() && areIn(replicas, members);
    }

    boolean leadsTo(List<Long> members) {
        return areIn(next, members);
    }

    private static boolean areIn(List<Seat> seats, List<Long> members) {
        boolean same = seats.size() == members.size();
        for (int rank = 0; same && rank < seats.size(); rank++) {
            same = seats.get(rank).member() == members.get(rank);
        }
        return same;
    }

    boolean isHeldBy(long member) {
        return replicas.stream().anyMatch(seat -> seat.member() == member);
    }

    /** Returns whether these members are a majority of the old list. */
    boolean hasQuorumIn(Collection<Long> members) {
        return isMajority(replicas, members);
    }

    /** Returns whether the slot can serve with these members alone. */
    boolean canServeWith(Collection<Long> members) {
        return hasQuorumIn(members) && (!isJoint() || isMajority(next, members));
    }

    private static boolean isMajority(List<Seat> seats, Collection<Long> members) {
        return 2 * among(seats, members).size() > seats.size();
    }

    private static List<Seat> among(List<Seat> seats, Collection<Long> members) {
        return seats.stream().filter(seat -> members.contains(seat.member())).toList();
    }

    SlotSeats handOver(List<Long> members) {
        List<Seat> seats = members.stream()
                .map(member ->
                        among(replicas, List.of(member)).stream().findAny().orElse(new Seat(member, epoch + 1)))
                .toList();
        return new SlotSeats(epoch + 1, replicas, seats);
    }

    SlotSeats flip() {
        return new SlotSeats(epoch + 1, next, List.of());
    }

    SlotSeats abort() {
        return new SlotSeats(epoch + 1, replicas, List.of());
    }

    /** Leaves the slot to the fullest copies that remain: the old replicas, else those joining, else an empty one. */
    SlotSeats cut(Collection<Long> survivors, long lastResort) {
        List<Seat> seats = Stream.of(among(replicas, survivors), among(next, survivors))
                .filter(list -> !list.isEmpty())
                .findFirst()
                .orElse(List.of(new Seat(lastResort, epoch + 1)));
        return new SlotSeats(epoch + 1, seats, List.of());
    }
}
