package dev.ringway.replication;

import dev.ringway.replication.coordinator.Context;
import dev.ringway.replication.coordinator.Group;
import dev.ringway.replication.coordinator.Slot;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.host.Counter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * One node's view at one moment.
 *
 * @param held slots of which it is a replica
 * @param coordinated slots in which it has a term
 * @param serving those of them that run commands now
 * @param swept those of them whose copy here is known to be complete
 * @param shortOfCopies those of them with a replica that is down, or that a comparison has yet to catch up
 * @param withoutQuorum held slots of which it hears no quorum
 * @param tasks unfinished tasks
 * @param hints keys that wait to be sent to a replica that missed them
 * @param down members that share a slot with it and are not heard
 */
public record Status(
        int held,
        int coordinated,
        int serving,
        int swept,
        int shortOfCopies,
        int withoutQuorum,
        int tasks,
        int hints,
        List<Long> down,
        Map<Counter, Long> counters) {

    static Status of(List<Slot> slots, Context context, int hints) {
        List<Group> held = slots.stream()
                .filter(slot -> slot.replica().isMember())
                .map(slot -> Objects.requireNonNull(slot.group()))
                .toList();
        List<Tenure> terms =
                slots.stream().map(Slot::tenure).filter(Objects::nonNull).toList();
        return new Status(
                held.size(),
                terms.size(),
                count(terms, Tenure::isServing),
                count(terms, tenure -> tenure.keys().isSwept()),
                count(terms, Status::isShort),
                count(held, group -> !group.hasQuorum()),
                context.jobs().unfinished(),
                hints,
                context.peers().neighboursDown(),
                context.counters().snapshot());
    }

    private static boolean isShort(Tenure tenure) {
        Group group = tenure.group();
        int current = group.up() & tenure.keys().sweptWith() & ~tenure.upkeep().lagging();
        return (group.quorum().replicas() & ~current) != 0;
    }

    private static <T> int count(List<T> items, Predicate<T> test) {
        return (int) items.stream().filter(test).count();
    }

    public long count(Counter counter) {
        return counters.getOrDefault(counter, 0L);
    }
}
