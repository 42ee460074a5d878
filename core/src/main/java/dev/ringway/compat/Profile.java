package dev.ringway.compat;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;

/** One other system's rule for placing keys. */
interface Profile {
    /** Reads the draft's options and nodes, and finishes it. */
    Placement place(Draft draft);

    /** Returns what the system makes of a change of nodes. Options that refer to nodes must follow them. */
    default Placement follow(Placement before, Topology next) {
        return place(new Draft(this, before.scheme(), next));
    }
}
