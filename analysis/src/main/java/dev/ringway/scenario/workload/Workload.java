package dev.ringway.scenario.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.ownership.Basis;
import dev.ringway.ownership.KeyConsumer;
import dev.ringway.ownership.Range;
import dev.ringway.ownership.Sample;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Distinct keys, each with a share of all requests. It can be replayed, and always gives the same. */
public final class Workload {
    private final String description;
    private final Basis basis;
    private final boolean uniform;
    private final double total;
    private final Consumer<KeyConsumer> keys;

    /** A key and its share of all requests. */
    public record Key(String text, double share) {}

    private Workload(String description, Basis basis, boolean uniform, double total, Consumer<KeyConsumer> keys) {
        this.description = description;
        this.basis = basis;
        this.uniform = uniform;
        this.total = total;
        this.keys = keys;
    }

    /** All keys alike: exact where a placement has ranges, and the sample elsewhere. */
    public static Workload uniform(Sample sample) {
        return new Workload("uniform", basisOf(sample), true, sample.keys(), consumer -> replay(sample, 0, consumer));
    }

    /** The sample's key number {@code i}, from 1, gets requests in proportion to 1 / i^exponent. */
    public static Workload zipf(Sample sample, double exponent) {
        if (!(exponent > 0 && exponent <= 10)) {
            throw new PlacementException("Zipf's exponent is " + exponent + "; it must be above 0 and at most 10");
        }
        Basis basis = basisOf(sample);
        double total = 0;
        for (int rank = 1; rank <= sample.keys(); rank++) {
            total += Math.pow(rank, -exponent);
        }
        return new Workload(
                "Zipf with exponent " + exponent, basis, false, total, consumer -> replay(sample, exponent, consumer));
    }

    /** The keys that {@code source} gives. The weights of a repeated key add up, so a log of requests will do. */
    public static Workload of(Consumer<KeyConsumer> source) {
        KeyCounts counts = new KeyCounts();
        source.accept(counts);
        if (counts.total() == 0) {
            throw new PlacementException(counts.size() == 0 ? "there are no keys" : "every key has weight 0");
        }
        return new Workload(
                "your keys", new Basis(Basis.Kind.KEYS, counts.size()), false, counts.total(), counts::replay);
    }

    private static Basis basisOf(Sample sample) {
        if (sample.keys() > KeyCounts.MAX_KEYS) {
            throw new PlacementException(
                    "a simulation takes up to " + KeyCounts.MAX_KEYS + " keys, not " + sample.keys());
        }
        return new Basis(Basis.Kind.SAMPLE, sample.keys());
    }

    private static void replay(Sample sample, double exponent, KeyConsumer consumer) {
        for (int i = 0; i < sample.keys(); i++) {
            consumer.accept(Long.toString(sample.key(i)), exponent == 0 ? 1 : Math.pow(i + 1.0, -exponent));
        }
    }

    public String description() {
        return description;
    }

    /** Returns what a measurement of {@code placement} under this workload rests on. */
    public Basis basis(Placement placement) {
        return uniform && placement.ranges().isPresent() ? new Basis(Basis.Kind.EXACT, 0) : basis;
    }

    /** Returns where the requests fall on the circle of {@code placement}. */
    public Demand on(Placement placement) {
        if (basis(placement).kind() == Basis.Kind.EXACT) {
            Demand demand = new Demand(placement.ranges().orElseThrow().count() + 1);
            Range.forEach(placement.ranges().orElseThrow(), range -> demand.add(range.last(), range.share()));
            return demand;
        }
        Demand demand = new Demand((int) basis.keys());
        keys.accept((key, offset, length, weight) ->
                demand.add(placement.keyHash().hash(key, offset, length), weight / total));
        return demand;
    }

    /** Returns the keys with at least that share of the requests, hottest first. */
    public List<Key> keysAbove(double share) {
        List<Key> found = new ArrayList<>();
        if (!uniform) {
            keys.accept((key, offset, length, weight) -> {
                if (weight / total >= share) {
                    found.add(new Key(new String(key, offset, length, UTF_8), weight / total));
                }
            });
        }
        found.sort(Comparator.comparingDouble(key -> -key.share));
        return found;
    }
}
