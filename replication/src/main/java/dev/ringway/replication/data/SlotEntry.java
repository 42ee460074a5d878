package dev.ringway.replication.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What the map says of one slot. A slot must have one entry for each epoch, on every node and for good, and go from
 * one list to another only through a joint entry.
 *
 * <p>Members are known by position: those of {@link #replicas} in order, then those that are joining. A set of them is
 * an {@code int} with a bit for each position.
 */
public final class SlotEntry {
    /** The most replicas in one list. */
    public static final int MAX_REPLICAS = 8;

    private final long epoch;
    private final List<Seat> replicas;
    private final List<Seat> next;
    private final Seat[] seats;
    private final Quorum quorum;

    /**
     * One member's place in a slot.
     *
     * @param member names one disk for good; not 0
     * @param joinedEpoch the slot's epoch when the member last entered either list
     */
    public record Seat(long member, long joinedEpoch) {}

    /**
     * Checks and copies the lists.
     *
     * @param epoch from 1 to {@link Term#MAX_EPOCH}; it rises with each change to this slot, and only then
     * @param replicas in order of preference as coordinator
     * @param next the list that a handover leads to, or empty if there is none
     */
    public SlotEntry(long epoch, List<Seat> replicas, List<Seat> next) {
        if (epoch < 1 || epoch > Term.MAX_EPOCH || replicas.isEmpty()) {
            throw new IllegalArgumentException("a slot needs a replica and an epoch from 1 to " + Term.MAX_EPOCH);
        }
        this.epoch = epoch;
        this.replicas = List.copyOf(replicas);
        this.next = List.copyOf(next);
        List<Seat> all = new ArrayList<>();
        quorum = new Quorum(seat(this.replicas, all), seat(this.next, all));
        seats = all.toArray(Seat[]::new);
    }

    /** Returns an entry with no handover, whose members all joined at its epoch. */
    public static SlotEntry of(long epoch, long... members) {
        List<Seat> seats = new ArrayList<>();
        for (long member : members) {
            seats.add(new Seat(member, epoch));
        }
        return new SlotEntry(epoch, seats, List.of());
    }

    public static SlotEntry read(ByteReader in) {
        try {
            return new SlotEntry(in.count(Term.MAX_EPOCH), readSeats(in), readSeats(in));
        } catch (IllegalArgumentException e) {
            throw in.damaged("a slot's entry is impossible");
        }
    }

    private static List<Seat> readSeats(ByteReader in) {
        return in.list(seat -> new Seat(seat.int64(), seat.count(Term.MAX_EPOCH)));
    }

    public void write(ByteWriter out) {
        out.count(epoch);
        for (List<Seat> list : List.of(replicas, next)) {
            out.count(list.size());
            list.forEach(seat -> out.int64(seat.member).count(seat.joinedEpoch));
        }
    }

    private int seat(List<Seat> list, List<Seat> all) {
        int positions = 0;
        for (Seat seat : list) {
            int position = 0;
            while (position < all.size() && all.get(position).member != seat.member) {
                position++;
            }
            if (position == all.size()) {
                all.add(seat);
            }
            if (list.size() > MAX_REPLICAS
                    || seat.member == 0
                    || seat.joinedEpoch < 1
                    || seat.joinedEpoch > epoch
                    || !all.get(position).equals(seat)
                    || (positions & (1 << position)) != 0) {
                throw new IllegalArgumentException("a list needs at most " + MAX_REPLICAS
                        + " distinct members, none 0, each with one joined epoch from 1 to " + epoch + ": " + list);
            }
            positions |= 1 << position;
        }
        return positions;
    }

    /** Returns the joint entry that starts a handover to {@code members}. */
    public SlotEntry handOver(long nextEpoch, long... members) {
        List<Seat> target = new ArrayList<>();
        for (long member : members) {
            int position = positionOf(member);
            target.add(position >= 0 ? seats[position] : new Seat(member, nextEpoch));
        }
        return new SlotEntry(nextEpoch, replicas, target);
    }

    /** Returns the entry that ends this handover, which is safe only once its copy has finished. */
    public SlotEntry flip(long nextEpoch) {
        return new SlotEntry(nextEpoch, next, List.of());
    }

    /** Returns the entry that gives up this handover. */
    public SlotEntry abort(long nextEpoch) {
        return new SlotEntry(nextEpoch, replicas, List.of());
    }

    public long epoch() {
        return epoch;
    }

    public List<Seat> replicas() {
        return replicas;
    }

    public List<Seat> next() {
        return next;
    }

    public boolean isJoint() {
        return !next.isEmpty();
    }

    public Quorum quorum() {
        return quorum;
    }

    /** Returns the number of members in the two lists together. */
    public int size() {
        return seats.length;
    }

    public long member(int position) {
        return seats[position].member;
    }

    /** Returns the member's position, or -1. */
    public int positionOf(long member) {
        for (int position = 0; position < seats.length; position++) {
            if (seats[position].member == member) {
                return position;
            }
        }
        return -1;
    }

    /** Returns the epoch at which the member joined, or 0 if it is in neither list. */
    public long joinedEpoch(long member) {
        int position = positionOf(member);
        return position < 0 ? 0 : seats[position].joinedEpoch;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SlotEntry entry
                && epoch == entry.epoch
                && replicas.equals(entry.replicas)
                && next.equals(entry.next);
    }

    @Override
    public int hashCode() {
        return Objects.hash(epoch, replicas, next);
    }

    @Override
    public String toString() {
        return "epoch " + epoch + " " + replicas + (isJoint() ? " -> " + next : "");
    }
}
