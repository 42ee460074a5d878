package dev.ringway.scenario;

import dev.ringway.compat.Profiles;
import dev.ringway.ownership.KeyConsumer;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Sample;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.scheme.Schemes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One change under several schemes. */
public final class Comparison {
    private final int replicas;
    private final List<Contender> contenders = new ArrayList<>();
    private final List<Refusal> refusals = new ArrayList<>();

    /** A scheme that cannot place these nodes, and why. */
    public record Refusal(String scheme, String reason) {}

    /** What each scheme that could take part moves. There is at least one. */
    public record Result(List<Movement> movements, List<Refusal> refusals) {}

    private record Contender(Placement before, Placement after) {}

    /**
     * Prepares the change from {@code current} to {@code next}, and the same change under each other algorithm.
     *
     * @param current the placement in use, which must be able to make the change
     */
    public Comparison(Placement current, Placement next, int replicas) {
        this.replicas = replicas;
        enter(current, next);
        for (Scheme rival : rivalsOf(current.scheme(), replicas)) {
            try {
                Placement before =
                        Schemes.place(rival, Profiles.carryOver(current.topology(), current.scheme(), rival.name()));
                enter(before, before.with(Profiles.carryOver(next.topology(), next.scheme(), rival.name())));
            } catch (PlacementException e) {
                refusals.add(new Refusal(rival.name(), String.valueOf(e.getMessage())));
            }
        }
    }

    // Rivals take over the user's choice of hash, where it is one of Ringway's.
    private static List<Scheme> rivalsOf(Scheme current, int replicas) {
        Map<String, String> hashing = new HashMap<>(current.options());
        hashing.keySet().retainAll(Placements.NAMES.contains(current.name()) ? List.of("hash", "hash_tag") : List.of());
        return Schemes.algorithms().stream()
                .filter(name -> !name.equals(current.name()))
                .map(name -> Schemes.forReplicas(
                        new Scheme(name, Placements.NAMES.contains(name) ? hashing : Map.of()), replicas))
                .toList();
    }

    private void enter(Placement before, Placement after) {
        before.requireReplicas(replicas);
        after.requireReplicas(replicas);
        contenders.add(new Contender(before, after));
    }

    /** Measures exactly where it can, and on the sample elsewhere. */
    public Result measure(Sample sample) {
        List<Movement> movements = new ArrayList<>();
        Sample part =
                sample.withProgress(done -> sample.progress().accept((movements.size() + done) / contenders.size()));
        for (Contender pair : contenders) {
            movements.add(Movement.between(pair.before, pair.after, replicas, part));
        }
        return new Result(List.copyOf(movements), List.copyOf(refusals));
    }

    /** Measures on the keys that {@code source} gives, in one pass over them. */
    public Result measure(Consumer<KeyConsumer> source) {
        List<Movement.Tally> tallies = contenders.stream()
                .map(pair -> new Movement.Tally(pair.before, pair.after, replicas))
                .toList();
        source.accept((key, offset, length, weight) -> {
            for (Movement.Tally tally : tallies) {
                tally.accept(key, offset, length, weight);
            }
        });
        return new Result(tallies.stream().map(Movement.Tally::result).toList(), List.copyOf(refusals));
    }
}
