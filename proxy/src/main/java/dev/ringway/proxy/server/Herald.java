package dev.ringway.proxy.server;

import dev.ringway.proxy.notice.Entry;
import dev.ringway.proxy.notice.Notice;
import org.jspecify.annotations.Nullable;

/** This proxy's notice of one server. Its {@link Health} calls it, and holds its own lock for any change. */
final class Herald {
    private final Server server;
    private volatile boolean reachable = true;
    private volatile @Nullable Notice notice;

    Herald(Server server) {
        this.server = server;
    }

    boolean isReachable() {
        return reachable;
    }

    boolean isInForce() {
        Notice current = notice;
        return current != null && current.status(System.nanoTime()) == Notice.Status.IN_FORCE;
    }

    Notice post() {
        Notice current = notice;
        if (current == null || current.status(System.nanoTime()) == Notice.Status.LAPSED) {
            if (current != null) {
                server.fleet.forgetLoans();
            }
            current = server.fleet
                    .board()
                    .post(server.subject, () -> reachable ? Entry.Kind.OWED : Entry.Kind.AWAY, current);
            notice = current;
        }
        return current;
    }

    void setReachable(boolean now) {
        Notice current = notice;
        boolean changed = now != reachable;
        reachable = now;
        if (changed && current != null) {
            server.fleet.board().update(current);
        }
    }

    void withdraw() {
        Notice current = notice;
        if (current != null) {
            notice = null;
            current.withdraw();
            server.fleet.board().update(current);
        }
    }
}
