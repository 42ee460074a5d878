package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The keys of one server that this proxy's clients have replaced on stand-ins, as far as memory allows. With it, the
 * old values stay unread even if a stand-in loses its hints or is down when they are due. Thread-safe.
 */
final class Replacements {
    private record Replacement(Server standIn, long stamp, long nanos) {}

    private final Fleet fleet;
    private final Map<String, Replacement> open = new HashMap<>();
    // Where the newest state of a key is, while its owner serves without it.
    private final Map<String, Server> away = new HashMap<>();
    private long bytes;

    Replacements(Fleet fleet) {
        this.fleet = fleet;
    }

    synchronized boolean isEmpty() {
        return open.isEmpty();
    }

    synchronized void add(Map<String, HintStore.Use> keys, Server standIn, long stamp) {
        keys.forEach((key, use) -> {
            if (use != HintStore.Use.READ && (bytes < fleet.bytesPerList() || open.containsKey(key))) {
                boolean first = open.put(key, new Replacement(standIn, stamp, System.nanoTime())) == null;
                bytes += first ? key.length() + Debt.BYTES_PER_KEY : 0;
            }
        });
    }

    synchronized void handed(String key, long stamp) {
        away.remove(key);
        Replacement known = open.get(key);
        if (known != null && known.stamp <= stamp) {
            open.remove(key);
            bytes -= key.length() + Debt.BYTES_PER_KEY;
        }
    }

    synchronized void stuck(Set<String> keys, Server standIn) {
        keys.forEach(key -> away.put(key, standIn));
    }

    /** Deletes from the owner the old values that no hint has replaced. No request may be on its way to a stand-in. */
    void erase(Control owner, Set<Server> awaited) throws IOException {
        Map<String, Long> stamps = new HashMap<>();
        synchronized (this) {
            open.forEach((key, each) -> {
                away.putIfAbsent(key, each.standIn);
                if (System.nanoTime() - each.nanos < HintStore.REMEMBERED.toNanos()) {
                    stamps.put(key, each.stamp);
                }
            });
            keepAway(awaited);
        }
        if (!stamps.isEmpty()) {
            try {
                fleet.dialect().hints().erase(owner, stamps);
            } catch (Control.Refusal e) {
                forget(); // Once the owner serves, they could be new values.
                throw e;
            }
        }
        forget();
    }

    private synchronized void forget() {
        open.clear();
        bytes = 0;
    }

    synchronized void keepAway(Set<Server> awaited) {
        away.values().retainAll(awaited);
    }

    synchronized boolean isAway(byte[] bytes, int from, int to) {
        return !away.isEmpty() && away.containsKey(Bytes.text(bytes, from, to));
    }

    synchronized void overwritten(byte[] key) {
        away.remove(Bytes.text(key, 0, key.length));
    }
}
