package dev.ringway.cluster;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * The map, and the processes that were registered just after it was read. Immutable.
 *
 * @param processes in order of name
 */
public record ClusterState(ClusterMap map, List<Registration> processes) {
    public ClusterState {
        processes = processes.stream()
                .sorted(Comparator.comparing(Registration::name))
                .toList();
    }

    /** Returns the processes that each step of a change waits for. */
    public List<Registration> participants() {
        return processes.stream().filter(Registration::takesPart).toList();
    }

    /** Returns what the nodes of a store say of themselves. */
    public Attendance attendance() {
        return new Attendance(processes);
    }

    /** Returns the participants that do not hold the map yet. */
    public List<Registration> awaited() {
        return participants().stream().filter(process -> !process.holds(map)).toList();
    }

    /** Returns whether a handover is under way, and nothing holds back its next step. */
    public boolean mayAdvance(Instant now) {
        return map.handover().filter(open -> !now.isBefore(open.due())).isPresent()
                && awaited().isEmpty();
    }
}
