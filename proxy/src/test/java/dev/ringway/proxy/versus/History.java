package dev.ringway.proxy.versus;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each key may hold, by the replies that clients got. A write that got an error may have taken effect or not. */
final class History {
    private final Map<String, Set<Value>> possible = new HashMap<>();

    void note(List<Write> writes, List<Boolean> acknowledged) {
        for (int at = 0; at < writes.size(); at++) {
            Write write = writes.get(at);
            Set<Value> after = new HashSet<>(acknowledged.get(at) ? Set.of() : of(write.key()));
            of(write.key()).forEach(before -> after.add(write.effect().apply(before)));
            possible.put(write.key(), after);
        }
    }

    Set<Value> of(String key) {
        return possible.getOrDefault(key, Set.of(Value.ABSENT));
    }

    boolean surelyExists(String key) {
        return !of(key).contains(Value.ABSENT);
    }

    boolean wasDeleted(String key) {
        return possible.containsKey(key) && of(key).equals(Set.of(Value.ABSENT));
    }

    /** Returns whether this is the key's latest content, with the life that it was given. Null stands for an error. */
    boolean isCurrent(String key, Value found) {
        return found != null && found.exists() && of(key).stream().anyMatch(found::matches);
    }

    /** Returns whether this is content that a client has replaced or deleted, or that the key never had. */
    boolean isWrong(String key, Value found) {
        return found != null
                && found.exists()
                && of(key).stream().noneMatch(value -> value.members().equals(found.members()));
    }
}
