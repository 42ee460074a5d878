package dev.ringway.proxy.server;

/** Awaits one reply from a server. Exactly one of its methods runs, on the link's loop, and never within the send. */
public interface Call {
    /** Takes no notice of the outcome. */
    Call IGNORED = new Call() {
        @Override
        public void answered(byte[] bytes, int from, int to) {}

        @Override
        public void failed(String cause) {}
    };

    /** The bytes are good only during the call. */
    void answered(byte[] bytes, int from, int to);

    /** The request may or may not have taken effect. It is never sent again. */
    void failed(String cause);
}
