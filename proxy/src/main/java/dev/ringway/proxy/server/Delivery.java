package dev.ringway.proxy.server;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One pass over the hints that a stand-in has for an owner, and what became of them. For one thread. */
public final class Delivery {
    /**
     * What the proxy knows as it begins.
     *
     * @param attended whether it has seen the owner away, so that no other program has been using it unnoticed
     * @param trustedSince when it last let the owner serve early or took a change of its keys, or 0
     * @param spent the stamp of the last hint that the owner had when it last began to serve
     * @param whole whether there may be new hints beside those that it remembers
     * @param gated whether its own requests wait
     * @param last whether no proxy writes hints any more, so that the owner serves next
     * @param remembered the stamps of the keys that its clients have written there, and it has not yet handed back
     */
    public record Knowledge(
            boolean attended,
            long trustedSince,
            long spent,
            boolean whole,
            boolean gated,
            boolean last,
            Map<String, Long> remembered) {
        static final Knowledge NONE = new Knowledge(true, 0, 0, false, false, false, Map.of());
    }

    public final Control standIn;
    public final String standInName;
    public final Control owner;
    public final HintStore.Owner whose;
    public final Knowledge known;

    final Set<String> handed = new HashSet<>();
    final Set<String> stuck = new HashSet<>();
    String cause = "";
    int doubted;

    Delivery(Control standIn, String standInName, Control owner, HintStore.Owner whose, Knowledge known) {
        this.standIn = standIn;
        this.standInName = standInName;
        this.owner = owner;
        this.whose = whose;
        this.known = known;
    }

    /** The owner has nothing older than the key's hint with that stamp. */
    public void handed(String key, long stamp) {
        Long remembered = known.remembered.get(key);
        if (remembered != null && remembered <= stamp) {
            handed.add(key);
        }
    }

    /** Returns the remembered keys that have not been handed back so far. */
    public List<String> unhanded() {
        return known.remembered.keySet().stream()
                .filter(key -> !handed.contains(key))
                .toList();
    }

    /** The owner would not take the hint, which stays. */
    public void stuck(String key, String why) {
        stuck.add(key);
        cause = why;
    }

    /** The owner's value may be newer than the hint, and has been left alone. */
    public void doubted() {
        doubted++;
    }
}
