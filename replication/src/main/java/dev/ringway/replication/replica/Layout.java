package dev.ringway.replication.replica;

import dev.ringway.replication.data.Key;

/** The storage keys other than records, each named by its first byte. Those of a slot are followed by its number. */
public enum Layout {
    ENTRY(0xf0),
    PROMISED(0xf1),
    INTENT(Key.INTENT),
    /** The format's version and the member's id. */
    IDENTITY(0xf3),
    /** How many syncs this disk has had. */
    SYNCS(0xf4),
    /** How far each peer's disk has been seen to get. */
    PEERS(0xf5),
    /** Present once the disk is known to have been rolled back. */
    ROLLED_BACK(0xf6);

    /** The version of this layout and of the encodings under it. */
    public static final int FORMAT = 1;

    private final byte first;

    Layout(int first) {
        this.first = (byte) first;
    }

    public byte[] key() {
        return new byte[] {first};
    }

    byte[] key(int slot) {
        return new byte[] {first, (byte) (slot >> 8), (byte) slot};
    }

    byte[] end() {
        return new byte[] {(byte) (first + 1)};
    }
}
