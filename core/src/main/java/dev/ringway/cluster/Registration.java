package dev.ringway.cluster;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a running process says of itself beside the map. Immutable. Nothing in it may be secret.
 *
 * @param name which no other running process of the cluster has
 * @param takesPart whether each step of a change waits for it
 * @param epoch the newest epoch that it has fully acted on; 0 before the first
 * @param veto why it allows no change that moves keys, or empty
 * @param refusal why it refuses the map that is now in the home, or empty
 * @param details a few short facts for {@code ringway cluster status}, in order of name
 */
public record Registration(
        String name, boolean takesPart, long epoch, String veto, String refusal, Map<String, String> details) {
    public Registration {
        details = Collections.unmodifiableMap(new TreeMap<>(details));
    }

    /** Returns the registration of a process that only looks keys up. No change waits for it. */
    public static Registration observer(String name) {
        return new Registration(name, false, 0, "", "", Map.of());
    }

    /** Returns the registration of a process that each step of a change waits for. */
    public static Registration participant(String name) {
        return new Registration(name, true, 0, "", "", Map.of());
    }

    public Registration withEpoch(long epoch) {
        return new Registration(name, takesPart, epoch, veto, refusal, details);
    }

    public Registration withVeto(String veto) {
        return new Registration(name, takesPart, epoch, veto, refusal, details);
    }

    public Registration withRefusal(String refusal) {
        return new Registration(name, takesPart, epoch, veto, refusal, details);
    }

    public Registration withDetail(String key, String value) {
        Map<String, String> next = new TreeMap<>(details);
        next.put(key, value);
        return new Registration(name, takesPart, epoch, veto, refusal, next);
    }

    /** Returns whether it has fully acted on {@code map}. */
    public boolean holds(ClusterMap map) {
        return epoch == map.epoch() && refusal.isEmpty();
    }
}
