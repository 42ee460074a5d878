package dev.ringway.plan;

import dev.ringway.hash.RedisSlots;

/** The slots from {@code first} to {@code last}, both included. */
public record SlotRange(int first, int last) {
    public SlotRange {
        if (first < 0 || last < first || last >= RedisSlots.COUNT) {
            throw new IllegalArgumentException(
                    first + "-" + last + " is not a range of the slots from 0 to " + (RedisSlots.COUNT - 1));
        }
    }

    public int size() {
        return last - first + 1;
    }

    public boolean contains(int slot) {
        return slot >= first && slot <= last;
    }

    /** Returns it as Redis writes it: {@code 0-5460}, or {@code 7} for one slot. */
    @Override
    public String toString() {
        return first == last ? Integer.toString(first) : first + "-" + last;
    }
}
