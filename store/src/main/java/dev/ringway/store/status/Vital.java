package dev.ringway.store.status;

import java.util.Locale;

/** A figure that a node gives of itself. {@code INFO}, the metrics and the status all take their names from here. */
public enum Vital {
    MEMBER("The id of the node's disk in the map."),
    EPOCH("The epoch of the newest map that the node holds."),
    READY("1 if the node should be sent clients."),
    MAP_REACHABLE("1 if the node is registered at the map's home, and the map there is sound."),
    MAP_LOST("1 if the map in its home is missing, damaged or older than the node's own."),
    LESS_PROTECTED("1 if a peer asks clients for a password or a certificate, and the node does not."),
    SETTLING("1 for some seconds after the node has begun or ceased to hear another."),
    UPTIME_SECONDS("The time since the node started."),
    SLOTS_HELD("Slots of which the node keeps a copy."),
    SLOTS_SERVING("Slots that the node coordinates and runs commands for."),
    SLOTS_SHORT_OF_COPIES("Slots that the node coordinates, with a replica that is down or not yet up to date."),
    SLOTS_WITHOUT_QUORUM("Slots that the node holds, of which it hears no quorum."),
    SLOTS_MOVING("Slots of the whole store that a planned change has yet to move."),
    MEMBERS_DOWN("Other nodes that this one does not hear."),
    HINTS("Keys that wait to be sent to a replica that missed them."),
    CLIENTS("Connected clients."),
    MAX_CLIENTS("The most clients that may connect."),
    DATA_BYTES("The size of the node's data on disk."),
    DISK_FREE_BYTES("The room left on the node's disk."),
    DISK_FULL("1 if the disk is under its reserve, so that values are refused."),
    COMMANDS_PER_SECOND("Commands on keys from this node's clients, lately."),
    LATENCY_P50_MICROS("The median time of those commands."),
    LATENCY_P99_MICROS("The time within which 99% of them ended."),
    COPIED_BYTES_PER_SECOND("What the node sends to joining replicas, lately.");

    private final String meaning;

    Vital(String meaning) {
        this.meaning = meaning;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String meaning() {
        return meaning;
    }
}
