package dev.ringway.proxy.route;

import dev.ringway.proxy.notice.Notice;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Handoff;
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
        List<Server> line = dispatcher.routes().succession(position);
        Server standIn = line.get(line.size() - 1);
        boolean serves = !standIn.equals(owner) && standIn.health().isUp();
        Route nowhere = Route.nowhere(owner, owner.health().cause(), serves ? Route.Kind.MISSING : Route.Kind.PLAIN);
        if (!serves) {
            return nowhere;
        }
        // Replicas of one primary all have the key, and none takes a write.
        if (owner.isReplica() || standIn.isReplica()) {
            return access.writes() ? nowhere : Route.around(owner, standIn, Route.Kind.PLAIN);
        }
        if (!dispatcher.config().cache()) {
            // With hints for one key on two servers, nobody could tell which is the newer.
            if (line.size() > 2 || !standIn.handoff().canStandIn()) {
                return nowhere;
            }
            if (access.writes() && !owner.health().isAnnounced()) {
                return awaitNotice(owner) ? null : nowhere;
            }
            return Route.around(owner, standIn, Route.Kind.HINTED);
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
            return cleared != null && cleared.isDone() ? Route.around(owner, standIn, Route.Kind.LENT) : nowhere;
        }
        CompletableFuture<Boolean> cleared = new CompletableFuture<>();
        CompletableFuture<?> earlier = loans.lend(key, standIn, epoch, cleared);
        if (earlier == null) {
            delete(standIn, key, () -> cleared.complete(true));
        }
        return dispatcher.mustAwait(earlier == null ? cleared : earlier)
                ? null
                : Route.around(owner, standIn, Route.Kind.LENT);
    }

    /** Returns whether a request can go straight to an owner that serves without some stand-in's hints. */
    boolean isSafeEarly(Server owner, long position, byte[] bytes, int from, int to, boolean writes) {
        Server standIn = dispatcher.routes().standIn(position);
        Handoff handoff = owner.handoff();
        return !handoff.awaits(standIn)
                || (!writes && !handoff.isAboutToCollect(standIn) && !handoff.isAway(bytes, from, to));
    }

    /** Returns where any other goes, or null if the client must wait. */
    @Nullable
    Route early(Server owner, long position, byte[] key, Access access) {
        Server standIn = dispatcher.routes().standIn(position);
        Handoff handoff = owner.handoff();
        if (!handoff.awaits(standIn)) {
            return Route.to(owner, Route.Kind.PLAIN);
        }
        if (handoff.isAboutToCollect(standIn)) {
            dispatcher.holdBriefly();
            return null;
        }
        if (access != Access.REPLACE && handoff.isAway(key, 0, key.length)) {
            String cause = "the key's newest value is on " + standIn.name() + ", which has not handed it back";
            return Route.nowhere(owner, cause, Route.Kind.MISSING);
        }
        return Route.to(owner, Route.Kind.EARLY);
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
