package dev.ringway.proxy.versus;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Does the same to twemproxy's deployment and to Ringway's, at the same time. */
record Pair(Deployment theirs, Deployment ours) implements AutoCloseable {
    record Both<T>(T theirs, T ours) {}

    <T> Both<T> ask(Function<Deployment, T> question) {
        CompletableFuture<T> other =
                CompletableFuture.supplyAsync(() -> question.apply(theirs), task -> new Thread(task).start());
        try {
            T own = question.apply(ours);
            return new Both<>(other.join(), own);
        } finally {
            other.exceptionally(failure -> null).join(); // Nothing may start a process after the pair is closed.
        }
    }

    void each(Consumer<Deployment> action) {
        ask(side -> {
            action.accept(side);
            return side;
        });
    }

    boolean all(Predicate<Deployment> condition) {
        Both<Boolean> answers = ask(condition::test);
        return answers.theirs && answers.ours;
    }

    @Override
    public void close() {
        theirs.close();
        ours.close();
    }
}
