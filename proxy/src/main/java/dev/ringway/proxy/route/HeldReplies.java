package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Frontend;
import java.util.ArrayDeque;

/** One client's replies that wait for those of slower servers. They count against the budget of memory. */
final class HeldReplies {
    private static final int WORTH_A_REPORT = 16 << 10;

    private final Frontend client;
    // They mostly end in the order in which they began.
    private final ArrayDeque<Exchange> holders = new ArrayDeque<>();
    private long bytes;
    private boolean dropped;

    HeldReplies(Frontend client) {
        this.client = client;
    }

    long bytes() {
        return bytes;
    }

    /** Counts {@code more} bytes beside those that an exchange holds. Returns false if the client has gone. */
    boolean add(Exchange exchange, long held, int more) {
        if (dropped) {
            return false;
        }
        if (held == 0) {
            holders.add(exchange);
        }
        bytes += more;
        if (bytes >= WORTH_A_REPORT) {
            client.wake();
        }
        return true;
    }

    /** Ends an exchange. Returns false if the client has gone, and so have its replies. */
    boolean remove(Exchange exchange, long held) {
        if (held > 0 && !dropped) {
            holders.remove(exchange);
            bytes -= held;
        }
        return !dropped;
    }

    void drop() {
        dropped = true;
        bytes = 0;
        holders.forEach(Exchange::dropReplies);
        holders.clear();
    }
}
