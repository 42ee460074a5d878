package dev.ringway.proxy.versus;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a key of any type holds.
 *
 * @param members in order of name; a string's are its parts between commas
 * @param hours the life that it has left, rounded, so that the test's own duration does not show
 */
record Value(List<String> members, long hours) {
    static final long FOR_EVER = -1;

    /** memcached's {@code get} does not tell. */
    static final long UNTOLD = -3;

    static final Value ABSENT = new Value(List.of(), FOR_EVER);

    Value {
        members = members.stream().filter(member -> !member.isEmpty()).sorted().toList();
    }

    /** Takes the seconds that a server reports. */
    static Value found(List<String> members, long seconds) {
        return members.isEmpty() ? ABSENT : new Value(members, seconds < 0 ? seconds : Math.round(seconds / 3600.0));
    }

    boolean exists() {
        return !members.isEmpty();
    }

    Value plus(String member) {
        return new Value(Stream.concat(members.stream(), Stream.of(member)).toList(), hours);
    }

    boolean matches(Value written) {
        return members.equals(written.members) && (hours == UNTOLD || hours == written.hours);
    }
}
