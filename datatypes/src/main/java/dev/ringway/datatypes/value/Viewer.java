package dev.ringway.datatypes.value;

/** Takes a part of a stored value, which it must neither keep nor change. */
@FunctionalInterface
public interface Viewer {
    void bulk(byte[] bytes, int from, int to);
}
