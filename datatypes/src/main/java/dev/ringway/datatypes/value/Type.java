package dev.ringway.datatypes.value;

/** The kinds of value. A stored value is one byte, its type's tag, and then its content. A tag never changes. */
public enum Type {
    STRING(0, "string"),
    HASH(1, "hash");

    /** Where the content of a stored value starts. */
    public static final int CONTENT = 1;

    /** The longest string, and the most that a hash's fields and values take together. */
    public static final int MAX_CONTENT_BYTES = 15 << 20;

    private final byte tag;
    private final String label;

    Type(int tag, String label) {
        this.tag = (byte) tag;
        this.label = label;
    }

    public static Type of(byte[] stored) {
        return ofTag(stored[0]);
    }

    public static Type ofTag(byte tag) {
        if (tag == STRING.tag) {
            return STRING;
        }
        if (tag == HASH.tag) {
            return HASH;
        }
        throw new Refusal("ERR the key holds a type from a newer release of Ringway; upgrade this node");
    }

    /** Returns whether a stored value is of the type with that name. */
    public static boolean isNamed(byte[] stored, String label) {
        Type type = label.equals(HASH.label) ? HASH : STRING;
        return stored[0] == type.tag && label.equals(type.label);
    }

    /** Returns the name that {@code TYPE} gives. */
    public String label() {
        return label;
    }

    public void requireRoomFor(long contentBytes) {
        if (contentBytes > MAX_CONTENT_BYTES) {
            throw new Refusal("ERR " + label + " exceeds maximum allowed size (" + (MAX_CONTENT_BYTES >> 20) + " MiB)");
        }
    }

    /** Returns a stored value with room for its content, which is all zeros. */
    public byte[] allocate(long contentBytes) {
        requireRoomFor(contentBytes);
        byte[] stored = new byte[CONTENT + (int) contentBytes];
        stored[0] = tag;
        return stored;
    }

    @SuppressWarnings("UnsafeFinalization") // An enum has no finalizer.
    public byte[] store(byte[] content, int from, int to) {
        byte[] stored = allocate(to - from);
        System.arraycopy(content, from, stored, CONTENT, to - from);
        return stored;
    }
}
