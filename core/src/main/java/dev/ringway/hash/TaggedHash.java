package dev.ringway.hash;

import org.jspecify.annotations.Nullable;

/** Hashes a key's tag where it has one, so that related keys stay together. */
final class TaggedHash extends KeyHash {
    private final KeyHash whole;
    private final byte opener;
    private final byte closer;

    TaggedHash(KeyHash whole, byte opener, byte closer) {
        super(whole.name() + " " + (char) (opener & 0xff) + (char) (closer & 0xff));
        this.whole = whole;
        this.opener = opener;
        this.closer = closer;
    }

    @Override
    public long hash(byte[] key, int offset, int length) {
        int end = offset + length;
        int tagStart = find(opener, key, offset, end) + 1;
        int tagEnd = find(closer, key, tagStart, end);
        boolean tagged = tagStart < tagEnd && tagEnd < end;
        return whole.hash(key, tagged ? tagStart : offset, tagged ? tagEnd - tagStart : length);
    }

    private static int find(byte wanted, byte[] key, int from, int end) {
        for (int i = from; i < end; i++) {
            if (key[i] == wanted) {
                return i;
            }
        }
        return end;
    }

    @Override
    public long hash(String key) {
        // String.indexOf is vectorised, and most keys have no tag.
        return opener >= 0 && key.indexOf(opener) < 0 ? whole.hash(key) : super.hash(key);
    }

    @Override
    public KeyHash withoutHashTags() {
        return whole;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return super.equals(other) && other instanceof TaggedHash tagged && tagged.whole.equals(whole);
    }

    @Override
    public int hashCode() {
        return whole.hashCode() * 31 + opener;
    }
}
