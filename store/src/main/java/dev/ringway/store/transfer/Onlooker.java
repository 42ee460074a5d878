package dev.ringway.store.transfer;

/** Is told how a transfer goes. */
public interface Onlooker {
    /** Says how many bytes have been read so far. */
    void reached(long bytes);

    /** Names a key that was not copied. */
    void leftOut(byte[] key, String reason);
}
