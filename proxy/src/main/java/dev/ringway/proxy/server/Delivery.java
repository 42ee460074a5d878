package dev.ringway.proxy.server;

import java.util.HashSet;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/** One pass over the hints that a stand-in has for an owner, and what became of them. For one thread. */
public final class Delivery {
    public final Control standIn;
    public final Control owner;
    /** The owner's name. */
    public final String name;
    /** Whether this proxy has seen the owner away, so that no other program has been serving from it unnoticed. */
    public final boolean attended;
    /** When this proxy last let the owner serve early, or 0. */
    public final long trustedSince;

    final Set<String> stuck = new HashSet<>();
    String cause = "";
    int doubted;
    private final ObjLongConsumer<String> handed;

    Delivery(
            Control standIn,
            Control owner,
            String name,
            boolean attended,
            long trustedSince,
            ObjLongConsumer<String> handed) {
        this.standIn = standIn;
        this.owner = owner;
        this.name = name;
        this.attended = attended;
        this.trustedSince = trustedSince;
        this.handed = handed;
    }

    /** The owner has nothing older than the hint with that stamp. */
    public void handed(String key, long stamp) {
        handed.accept(key, stamp);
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
