package dev.ringway.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/** The parts of a scenario, listed before any runs so that progress can be told. */
final class Steps<T> {
    private final List<Supplier<T>> steps = new ArrayList<>();

    void add(Supplier<T> step) {
        steps.add(step);
    }

    /** Returns their results in order, and tells {@code progress} before each what fraction is done. */
    List<T> run(DoubleConsumer progress) {
        List<T> results = new ArrayList<>();
        for (Supplier<T> step : steps) {
            progress.accept((double) results.size() / steps.size());
            results.add(step.get());
        }
        return List.copyOf(results);
    }
}
