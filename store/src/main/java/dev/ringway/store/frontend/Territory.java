package dev.ringway.store.frontend;

import dev.ringway.plan.SlotTable;
import dev.ringway.store.engine.Engine;
import java.util.BitSet;

/** The slots that this node coordinates, looked up once a second, and all that it ever has. */
public final class Territory {
    private static final long REFRESH_MILLIS = 1000;

    private final Engine engine;
    private final BitSet ever = new BitSet(SlotTable.SLOTS);
    private long refreshedAt = -REFRESH_MILLIS;
    private double surprise;

    public Territory(Engine engine) {
        this.engine = engine;
    }

    /** Returns the bits of evidence, that a client knows the map, in its sending here a key that belongs here. */
    double surprise() {
        long now = engine.beginTurn();
        if (now - refreshedAt >= REFRESH_MILLIS) {
            refreshedAt = now;
            int own = 0;
            for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
                if (engine.coordinator(slot) == engine.self()) {
                    ever.set(slot);
                    own++;
                }
            }
            surprise = own == 0 ? 0 : Math.log((double) SlotTable.SLOTS / own) / Math.log(2);
        }
        return surprise;
    }

    void include(int slot) {
        ever.set(slot);
    }

    boolean hasEverIncluded(int slot) {
        return ever.get(slot);
    }
}
