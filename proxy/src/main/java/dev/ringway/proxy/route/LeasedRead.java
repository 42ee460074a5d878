package dev.ringway.proxy.route;

import dev.ringway.proxy.server.Server;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A read whose miss waits for another client's lease on the key to end, and is then tried once more. */
final class LeasedRead extends Forward {
    private final byte[] frame;
    private final byte[] key;
    private final byte[] missed;
    private boolean waited;

    LeasedRead(Dispatcher dispatcher, Server server, byte[] frame, byte[] key, byte[] miss) {
        super(dispatcher, server, frame.length, null, miss);
        this.frame = frame;
        this.key = key;
        this.missed = miss;
    }

    @Override
    public void answered(byte[] bytes, int from, int to) {
        CompletableFuture<?> lease = waited || !Arrays.equals(bytes, from, to, missed, 0, missed.length)
                ? null
                : dispatcher.routing.leases.missed(
                        key, dispatcher.client, dispatcher.config().missLease());
        // Tried again after later requests of the same client, it could see what they wrote.
        if (lease == null || !isLatest()) {
            super.answered(bytes, from, to);
        } else {
            waited = true;
            dispatcher.client.hold();
            dispatcher.after(lease, this::tryAgain);
        }
    }

    private void tryAgain() {
        dispatcher.client.release();
        Server owner = dispatcher.direct(key, 0, key.length, false);
        if (owner == null) {
            super.answered(missed, 0, missed.length);
        } else {
            dispatcher.link(owner).send(this, frame);
        }
    }
}
