package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.HintScripts.join;
import static dev.ringway.proxy.redis.HintScripts.onOwner;
import static dev.ringway.proxy.redis.HintScripts.texts;
import static dev.ringway.proxy.redis.RedisDialect.call;
import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.HintStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Copies one Redis server's hints to another, in the order of their stamps. The owner keeps the last stamp that it has
 * had, so a pass takes only what is new, and no hint is applied twice.
 */
final class RedisDelivery {
    private static final int KEYS_AT_ONCE = 500;
    private static final int FIELDS = 5;
    private static final String DONE = "1";
    private static final String SET_ASIDE = "2";
    // A server that has only just started was probably off for as long as the proxies.
    private static final long BOOT_SECONDS = 600;

    private final Delivery delivery;
    private String last = "0";

    RedisDelivery(Delivery delivery) {
        this.delivery = delivery;
    }

    void run() throws IOException {
        last = RedisHints.handedStamps(delivery.owner)
                .getOrDefault(delivery.standInName, 0L)
                .toString();
        try {
            copy();
        } catch (Control.Refusal e) {
            List<String> rest = fetch(last, "names");
            while (!rest.isEmpty()) {
                for (int at = 0; at < rest.size(); at += FIELDS) {
                    delivery.stuck(rest.get(at), String.valueOf(e.getMessage()));
                }
                rest = fetch(rest.get(rest.size() - FIELDS + 1), "names");
            }
        }
        findRemembered();
    }

    private void copy() throws IOException {
        String trust = isUnattended() ? "doubted" : "trusted";
        List<String> opened = texts(
                delivery.owner,
                onOwner(
                        HintScripts.OPEN,
                        delivery.standInName,
                        List.of(UUID.randomUUID().toString(), Long.toString(delivery.known.spent()))));
        last = opened.get(1);
        String form = version(delivery.owner).equals(version(delivery.standIn)) ? "dumps" : "portable";
        // Writers may add hints as fast as they are copied, so a pass that they do not wait for ends somewhere.
        long began = Long.parseLong(texts(delivery.standIn, request("TIME")).get(0)) + 1;
        for (List<String> hints = fetch(last, form); !hints.isEmpty(); hints = fetch(last, form)) {
            apply(hints, List.of(opened.get(0), trust));
            if (!delivery.known.gated() && TimeUnit.MICROSECONDS.toSeconds(Long.parseLong(last)) >= began) {
                return;
            }
        }
    }

    private boolean isUnattended() throws IOException {
        if (delivery.known.attended()) {
            return false;
        }
        long micros = call(delivery.standIn, onStandIn(HintScripts.UNATTENDED, List.of()))
                .integer();
        return TimeUnit.MICROSECONDS.toSeconds(micros) > HintStore.UNATTENDED.toSeconds()
                && field(info(delivery.owner, "server"), "uptime_in_seconds") > BOOT_SECONDS;
    }

    private List<String> fetch(String after, String what) throws IOException {
        return texts(delivery.standIn, onStandIn(HintScripts.FETCH, List.of(after, what)));
    }

    private void apply(List<String> hints, List<String> terms) throws IOException {
        List<String> results =
                texts(delivery.owner, onOwner(HintScripts.APPLY, delivery.standInName, join(terms, hints)));
        List<String> aside = new ArrayList<>();
        int taken = 0;
        for (; taken < results.size() && List.of(DONE, SET_ASIDE).contains(results.get(taken)); taken++) {
            last = hints.get(FIELDS * taken + 1);
            delivery.handed(hints.get(FIELDS * taken), Long.parseLong(last));
            if (results.get(taken).equals(SET_ASIDE)) {
                aside.addAll(hints.subList(FIELDS * taken, FIELDS * taken + 2));
                delivery.doubted();
            }
        }
        if (!aside.isEmpty()) {
            delivery.standIn.call(onStandIn(HintScripts.SET_ASIDE, aside));
        }
        if (taken < results.size()) {
            throw new Control.Refusal(Control.words(Bytes.of(results.get(taken))));
        }
    }

    // Other proxies may have copied them. Those that the stand-in lacks are lost.
    private void findRemembered() throws IOException {
        List<String> keys = delivery.unhanded();
        for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
            List<String> some = keys.subList(from, Math.min(keys.size(), from + KEYS_AT_ONCE));
            List<String> stamps = texts(delivery.standIn, onStandIn(HintScripts.STAMPS, some));
            for (int i = 0; i < some.size(); i++) {
                if (Long.parseLong(stamps.get(i)) <= Long.parseLong(last)) {
                    delivery.handed(some.get(i), Long.parseLong(stamps.get(i)));
                }
            }
        }
    }

    static void erase(Control owner, String standIn, Map<String, Long> stamps, boolean lost) throws IOException {
        List<String> pairs = new ArrayList<>();
        stamps.forEach((key, stamp) -> pairs.addAll(List.of(key, stamp.toString())));
        for (int from = 0; from < pairs.size(); from += 2 * KEYS_AT_ONCE) {
            List<String> some = pairs.subList(from, Math.min(pairs.size(), from + 2 * KEYS_AT_ONCE));
            call(owner, onOwner(HintScripts.ERASE, standIn, join(List.of(lost ? "spent:" : "last:"), some)));
        }
    }

    /** Removes the hints up to a stamp, and returns whether a snapshot may hold them. */
    boolean clean(long lastHanded) throws IOException {
        List<String> stamp = List.of(Long.toString(lastHanded));
        call(delivery.owner, onOwner(HintScripts.SPEND, delivery.standInName, stamp));
        Frame first;
        do {
            first = call(delivery.standIn, onStandIn(HintScripts.CLEAN, stamp));
        } while (first.isNull());
        String saves = info(delivery.standIn, "persistence");
        boolean hasSnapshot = field(saves, "rdb_saves") > 0 || field(saves, "rdb_last_load_keys_loaded") > 0;
        return field(saves, "aof_enabled") != 1
                && (field(saves, "rdb_bgsave_in_progress") > 0
                        || (hasSnapshot
                                && field(saves, "rdb_last_save_time")
                                        >= TimeUnit.MICROSECONDS.toSeconds(first.integer())));
    }

    private static List<String> version(Control server) throws IOException {
        return info(server, "server")
                .lines()
                .filter(line -> line.matches("(redis|valkey)_version:.*"))
                .toList();
    }

    private static String info(Control server, String section) throws IOException {
        return new Frame(server.call(request("INFO", section))).text();
    }

    // What a server does not say counts as a lot.
    private static long field(String info, String name) {
        Matcher number = Pattern.compile("(?m)^" + name + ":(\\d+)").matcher(info);
        return number.find() ? Long.parseLong(number.group(1)) : Long.MAX_VALUE;
    }

    private byte[] onStandIn(String script, List<String> arguments) {
        return HintScripts.onStandIn(script, delivery.whose, List.of(), arguments);
    }
}
