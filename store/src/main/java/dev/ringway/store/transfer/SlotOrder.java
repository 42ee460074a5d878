package dev.ringway.store.transfer;

import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Gathers entries, and passes them on slot by slot. A store takes neighbours much faster than keys in no order. */
final class SlotOrder implements Consumer<Entry> {
    private static final long MOST_BYTES = 48 << 20;
    private static final int BYTES_AROUND_AN_ENTRY = 80;

    private final Consumer<Entry> sink;
    private final Map<Integer, List<Entry>> bySlot = new TreeMap<>();
    private long bytes;

    SlotOrder(Consumer<Entry> sink) {
        this.sink = sink;
    }

    @Override
    public void accept(Entry entry) {
        bySlot.computeIfAbsent(SlotTable.slotOf(entry.key()), slot -> new ArrayList<>())
                .add(entry);
        bytes += entry.bytes() + BYTES_AROUND_AN_ENTRY;
        if (bytes > MOST_BYTES) {
            flush();
        }
    }

    void flush() {
        bySlot.values().forEach(entries -> entries.forEach(sink));
        bySlot.clear();
        bytes = 0;
    }
}
