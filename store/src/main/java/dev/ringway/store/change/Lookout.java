package dev.ringway.store.change;

import dev.ringway.cluster.Roster;
import dev.ringway.net.transport.Loop;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.Handover;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.host.Counter;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.Monotonic;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Asks the protocol, from another thread, what a step depends on. */
public record Lookout(Loop loop, Engine engine, Mesh mesh) {
    private static final long PATIENCE_SECONDS = 30;

    /**
     * The node at one moment.
     *
     * @param coordinated the slots that it coordinates, or is about to
     * @param reachable itself and the members that it has a link to
     */
    record View(BitSet coordinated, Set<Long> reachable, List<Handover> handovers) {}

    /** Sets the limit on copies, and returns what the node has done so far. */
    Pace.Sample throttle(long bytesPerSecond) {
        return ask(replicator -> {
            replicator.throttleCopy(bytesPerSecond);
            return new Pace.Sample(
                    Monotonic.millis(),
                    ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(),
                    replicator.count(Counter.KEYS_COPIED),
                    replicator.count(Counter.BYTES_COPIED),
                    replicator.hasUnfinishedTasks());
        });
    }

    /** Looks at every slot, while the node's clients wait. */
    View look(Roster roster) {
        return ask(replicator -> view(replicator, roster));
    }

    private <T> T ask(Function<Replicator, T> question) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        loop.execute(() -> engine.tell(replicator -> answer.complete(question.apply(replicator))));
        return answer.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    private View view(Replicator replicator, Roster roster) {
        BitSet coordinated = new BitSet(SlotTable.SLOTS);
        for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
            coordinated.set(slot, replicator.coordinator(slot) == engine.self());
        }
        Set<Long> reachable = roster.members().stream()
                .map(Roster.Member::id)
                .filter(id -> id == engine.self() || mesh.linkTo(id) != null)
                .collect(Collectors.toSet());
        return new View(coordinated, reachable, replicator.handovers());
    }
}
