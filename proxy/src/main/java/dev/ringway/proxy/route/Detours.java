package dev.ringway.proxy.route;

import dev.ringway.proxy.notice.Notice;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Health;
import dev.ringway.proxy.server.Loans;
import dev.ringway.proxy.server.Server;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One client's way round servers that are down, and its deletions of copies that must not be read again. A method that
 * says that the client must wait has held it.
 */
final class Detours {
    private final Dispatcher dispatcher;

    Detours(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** Returns where the key of an ejected server goes, or null if the client must wait. */
    @Nullable
    Route around(Server owner, long position, byte[] key, Access access) {
        Route nowhere = new Route(owner, false, owner.health().cause(), null);
        List<Server> line = dispatcher.routes().succession(position);
        Server standIn = line.get(line.size() - 1);
        if (standIn.equals(owner) || !standIn.health().isUp()) {
            return nowhere;
        }
        // Another proxy would go to the first of these that it has no notice of.
        for (Server passed : line.subList(0, line.size() - 1)) {
            if (!passed.health().isAnnounced()) {
                return access != Access.READ && awaitNotice(passed) ? null : nowhere;
            }
        }
        Loans loans = owner.health().loans();
        long epoch = dispatcher.routes().map().epoch();
        if (access == Access.READ) {
            CompletableFuture<?> cleared = loans.find(key, standIn, epoch);
            return cleared != null && cleared.isDone() ? new Route(standIn, true, null, null) : nowhere;
        }
        CompletableFuture<Boolean> cleared = new CompletableFuture<>();
        CompletableFuture<?> earlier = loans.lend(key, standIn, epoch, cleared);
        if (earlier == null) {
            delete(standIn, key, () -> cleared.complete(true));
        }
        return dispatcher.mustAwait(earlier == null ? cleared : earlier) ? null : new Route(standIn, true, null, null);
    }

    /** Gives notice of a server and makes the client wait a little, or returns false if the notice is refused. */
    boolean awaitNotice(Server server) {
        Notice notice = server.health().announce();
        if (notice != null && notice.status(System.nanoTime()) == Notice.Status.REFUSED) {
            return false;
        }
        dispatcher.holdBriefly();
        return true;
    }

    /** Runs {@code done} once the server cannot serve the key to any proxy: it is deleted, or owed under a notice. */
    void delete(Server server, byte[] key, Runnable done) {
        Health health = server.health();
        if (health.takesDeletions()) {
            dispatcher
                    .link(server)
                    .send(new Deletion(server, key, done), dispatcher.dialect().delete(key));
            return;
        }
        Health.Verdict verdict = health.admit(key);
        if (verdict.gate() != null) {
            dispatcher.after(verdict.gate(), () -> delete(server, key, done));
        } else if (verdict.state() == Health.State.UP) {
            delete(server, key, done);
        } else {
            onceSeen(health.announce(), done);
        }
    }

    private void onceSeen(@Nullable Notice notice, Runnable done) {
        if (notice != null && notice.status(System.nanoTime()) == Notice.Status.COMING) {
            dispatcher.client.loop().schedule(Dispatcher.BRIEF_MILLIS, () -> onceSeen(notice, done));
        } else {
            dispatcher.client.loop().execute(done);
        }
    }

    private final class Deletion implements Call {
        private final Server server;
        private final byte[] key;
        private final Runnable done;

        Deletion(Server server, byte[] key, Runnable done) {
            this.server = server;
            this.key = key;
            this.done = done;
        }

        @Override
        public void answered(byte[] bytes, int from, int to) {
            if (dispatcher.dialect().isError(bytes, from, to)) {
                failed("it refuses to delete");
            } else {
                done.run();
            }
        }

        @Override
        public void failed(String cause) {
            server.health().owe(key);
            onceSeen(server.health().announce(), done);
        }
    }
}
