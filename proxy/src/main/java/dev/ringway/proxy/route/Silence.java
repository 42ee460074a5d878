package dev.ringway.proxy.route;

/** Which replies a client has asked not to be sent. */
public interface Silence {
    boolean hides(byte[] reply, int from, int to);
}
