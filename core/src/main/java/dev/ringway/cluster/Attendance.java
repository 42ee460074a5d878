package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Member;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * What a store's running nodes say of themselves in their registrations. It guides messages and refusals, and the
 * safety of the data never rests on it. Immutable.
 */
public record Attendance(List<Registration> processes) {
    /** The detail that holds a node's member id. */
    public static final String MEMBER = "member";

    /** The detail that holds the mean bytes of keys and values in a node's slots, from a sample. */
    public static final String SLOT_BYTES = "slot_bytes";

    /** The detail that holds the bytes that a node has sent in handovers that have not flipped yet. */
    public static final String COPYING = "copying";

    public Attendance {
        processes = List.copyOf(processes);
    }

    public boolean isRunning(Member member) {
        String id = Long.toString(member.id());
        return !member.isVacant()
                && processes.stream()
                        .anyMatch(process -> process.name().equals(member.name())
                                && process.details().getOrDefault(MEMBER, id).equals(id));
    }

    public Set<Long> running(Roster roster) {
        return roster.members().stream().filter(this::isRunning).map(Member::id).collect(Collectors.toSet());
    }

    /** Returns the mean bytes in one copy of a slot, unless no running node has said. */
    public OptionalDouble slotBytes() {
        return numbers(SLOT_BYTES).average();
    }

    long copying() {
        return numbers(COPYING).sum();
    }

    private LongStream numbers(String detail) {
        return processes.stream()
                .map(process -> process.details().getOrDefault(detail, ""))
                .filter(text -> text.matches("\\d{1,16}"))
                .mapToLong(Long::parseLong);
    }
}
