package dev.ringway.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users' code may throw anything: an {@code Error}, or from Kotlin a checked exception. */
class FailingCallbacksTest {
    @AutoClose
    private Home home;

    private Cluster cluster;

    static Stream<Throwable> failures() {
        return Stream.of(
                new AssertionError("on purpose"),
                new NoClassDefFoundError("on purpose"),
                new IOException("on purpose"));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void raise(Throwable failure) throws T {
        throw (T) failure;
    }

    private static Worker.Listener onEachCall(Runnable action) {
        return new Worker.Listener() {
            @Override
            public void gained(Keys keys, long epoch) {
                action.run();
            }

            @Override
            public void lost(Keys keys, long epoch) {
                action.run();
            }
        };
    }

    @BeforeEach
    void init(@TempDir Path folder) {
        home = Home.open(folder.resolve("map.json").toString());
        cluster = new Cluster(home);
        cluster.init(Placements.ring(Topology.named("a", "b")));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aRouterAndItsOtherListenersGoOn(Throwable failure) throws InterruptedException {
        try (Router router = Router.follow(home)) {
            AtomicLong heard = new AtomicLong();
            router.onChange(map -> raise(failure));
            router.onChange(map -> heard.set(map.epoch()));
            for (String node : List.of("c", "d")) {
                long epoch = cluster.change(new Change.Add(Node.of(node))).epoch();
                Await.until("epoch " + epoch + " is followed", () -> router.epoch() == epoch && heard.get() == epoch);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aWorkersListenerIsCalledAgainAndTheChangeEnds(Throwable failure) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        try (Worker worker = Worker.start(home, "a", onEachCall(() -> {
            if (calls.incrementAndGet() == 2) {
                raise(failure);
            }
        }))) {
            FutureTask<ClusterMap> change = new FutureTask<>(() -> cluster.change(new Change.Add(Node.of("c"))));
            new Thread(change).start();
            Await.until("the change ends", () -> change.isDone() && worker.map().equals(cluster.map()));
            assertThat(change.get().placement().topology().contains("c")).isTrue();
            assertThat(calls).hasValue(3);
        }
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aWorkerThatFailsToStartLeavesNoRegistration(Throwable failure) {
        assertThatThrownBy(() -> Worker.start(home, "a", onEachCall(() -> raise(failure))))
                .isSameAs(failure);
        assertThat(cluster.state().processes()).isEmpty();
    }

    @Test
    void thoseWhoWaitForALoadGetItsError() {
        Error failure = new AssertionError("on purpose");
        AtomicReference<Thread> waiter = new AtomicReference<>();
        AtomicInteger loads = new AtomicInteger();
        Loader.Cache<String, String> empty = new Loader.Cache<>() {
            @Override
            public Optional<String> get(String key) {
                return Optional.empty();
            }

            @Override
            public void put(String key, String value) {}

            @Override
            public void delete(String key) {}
        };
        Loader<String, String> loader = new Loader<>(empty, key -> {
            loads.incrementAndGet();
            Await.until(
                    "another waits", () -> waiter.get() != null && waiter.get().getState() == Thread.State.WAITING);
            throw failure;
        });
        CompletableFuture<String> first = CompletableFuture.supplyAsync(() -> loader.get("key"));
        Await.until("the load has begun", () -> loads.get() == 1);

        assertThatThrownBy(() -> {
                    waiter.set(Thread.currentThread());
                    loader.get("key");
                })
                .isSameAs(failure);
        assertThatThrownBy(first::join).cause().isSameAs(failure);
        assertThat(loads).hasValue(1);
    }
}
