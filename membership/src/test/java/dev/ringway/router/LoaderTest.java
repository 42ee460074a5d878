package dev.ringway.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.testing.Await;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LoaderTest implements Loader.Cache<String, String> {
    private final Map<String, String> cached = new ConcurrentHashMap<>();
    private final CompletableFuture<String> firstLoad = new CompletableFuture<>();
    private final AtomicInteger loads = new AtomicInteger();
    private Function<String, String> source = key -> loads.incrementAndGet() == 1 ? firstLoad.join() : "later";
    private final Loader<String, String> loader = new Loader<>(this, key -> source.apply(key));

    @Override
    public Optional<String> get(String key) {
        return Optional.ofNullable(cached.get(key));
    }

    @Override
    public void put(String key, String value) {
        cached.put(key, value);
    }

    @Override
    public void delete(String key) {
        cached.remove(key);
    }

    private FutureTask<String> waitingReader() {
        FutureTask<String> read = new FutureTask<>(() -> loader.get("key"));
        Thread thread = new Thread(read);
        thread.start();
        Await.until("it waits", () -> thread.getState() == Thread.State.WAITING);
        return read;
    }

    @Test
    void aFailedLoadFailsItsWaitersAndIsNotKept() {
        FutureTask<String> one = waitingReader();
        FutureTask<String> two = waitingReader();
        firstLoad.completeExceptionally(new IllegalStateException("the source is down"));
        assertThatThrownBy(one::get).hasRootCauseMessage("the source is down");
        assertThatThrownBy(two::get).hasRootCauseMessage("the source is down");
        assertThat(loader.get("key")).isEqualTo("later");
        assertThat(loads).hasValue(2);
    }

    @Test
    void aLoadFromBeforeAnInvalidationIsNeitherSharedNorStored() throws Exception {
        FutureTask<String> early = waitingReader();
        assertThat(loader.get("other key")).isEqualTo("later");
        loader.invalidate("key");
        assertThat(loader.get("key")).isEqualTo("later");
        firstLoad.complete("old");
        assertThat(early.get()).isEqualTo("old");
        assertThat(cached).containsEntry("key", "later");
    }

    @Test
    void aLoadThatNeedsItselfFailsAndDoesNotHang() {
        source = loader::get;
        assertThatThrownBy(() -> loader.get("key")).hasMessageContaining("that same key");
    }
}
