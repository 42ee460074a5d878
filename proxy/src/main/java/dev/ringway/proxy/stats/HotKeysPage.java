package dev.ringway.proxy.stats;

import dev.ringway.net.http.HttpEndpoint;
import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.http.Visit;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.route.HotKeys;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** {@code /hot-keys}. A key is often a secret, such as a session's token, so a pool's keys go only to its clients. */
final class HotKeysPage implements HttpEndpoint.Route {
    private static final int MOST_SECONDS = 60;
    private static final int MOST_KEYS = 1000;

    private final Supplier<List<PoolView>> pools;
    private final String ownHost;
    private final Set<String> counting = new HashSet<>();

    HotKeysPage(Supplier<List<PoolView>> pools, String ownHost) {
        this.pools = pools;
        this.ownHost = ownHost;
    }

    @Override
    public CompletableFuture<Page> apply(Visit visit) {
        List<PoolView> all = pools.get();
        List<PoolView> shown = all.stream().filter(pool -> admits(pool, visit)).toList();
        boolean hasPasswords =
                all.stream().anyMatch(pool -> !pool.listening().passwords().isEmpty());
        boolean knowsOne =
                all.stream().anyMatch(pool -> visit.knows(pool.listening().passwords()));
        if (hasPasswords && !knowsOne && (shown.isEmpty() || visit.givesPassword())) {
            return refusal(401, "give the password of a pool's clients, with any user name");
        }
        if (shown.isEmpty()) {
            return refusal(
                    403,
                    "a pool without a password shows its keys only over loopback, to localhost or an IP address, and"
                            + " only if every user of this machine may connect to it; or give it a client_auth");
        }
        int seconds = number(visit, "seconds", 2);
        int top = number(visit, "top", 20);
        if (seconds < 1 || seconds > MOST_SECONDS || top < 1 || top > MOST_KEYS) {
            return refusal(400, "seconds is from 1 to " + MOST_SECONDS + ", and top from 1 to " + MOST_KEYS);
        }
        if (!start(shown)) {
            return refusal(409, "keys are being counted for another request");
        }
        return CompletableFuture.supplyAsync(
                () -> Page.json(JsonReports.hotKeys(stop(shown, top))),
                CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS));
    }

    private boolean admits(PoolView pool, Visit visit) {
        PoolConfig.Listening listening = pool.listening();
        return listening.passwords().isEmpty()
                ? visit.isFromThisMachine() && visit.namesThisHost(ownHost) && isOpenToThisMachine(listening)
                : visit.knows(listening.passwords());
    }

    /** Clients' certificates and a socket's mode guard a pool too, and a request for a page can show neither. */
    private static boolean isOpenToThisMachine(PoolConfig.Listening listening) {
        SslContext tls = listening.tls();
        if (tls != null && tls.newEngine(ByteBufAllocator.DEFAULT).getNeedClientAuth()) {
            return false;
        }
        try {
            return !listening.address().isUnix()
                    || Files.getPosixFilePermissions(Path.of(listening.address().host()))
                            .contains(PosixFilePermission.OTHERS_WRITE);
        } catch (IOException e) {
            return false;
        }
    }

    private synchronized boolean start(List<PoolView> shown) {
        if (shown.stream().map(PoolView::name).anyMatch(counting::contains)) {
            return false;
        }
        for (PoolView pool : shown) {
            counting.add(pool.name());
            pool.routing().hotKeys().start();
        }
        return true;
    }

    private synchronized Map<PoolView, HotKeys.Tally> stop(List<PoolView> shown, int top) {
        Map<PoolView, HotKeys.Tally> tallies = new LinkedHashMap<>();
        for (PoolView pool : shown) {
            counting.remove(pool.name());
            tallies.put(pool, pool.routing().hotKeys().stop(top));
        }
        return tallies;
    }

    private static int number(Visit visit, String name, int otherwise) {
        String text = visit.parameter(name).orElse("" + otherwise);
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    }

    private static CompletableFuture<Page> refusal(int status, String reason) {
        return CompletableFuture.completedFuture(Page.text(status, reason));
    }
}
