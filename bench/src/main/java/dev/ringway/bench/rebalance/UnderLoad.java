package dev.ringway.bench.rebalance;

import dev.ringway.bench.Table;
import dev.ringway.cluster.Throttle;
import dev.ringway.testing.RespClient;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** From three nodes to four at the default throttle, under plain clients that send as fast as they are answered. */
final class UnderLoad {
    private static final int KEYS = 250_000;
    private static final int CONNECTIONS = 9;
    private static final int PIPELINE = 16;
    private static final long WARM_MILLIS = 12_000;
    private static final long STEADY_MILLIS = 6_000;

    private final AtomicLong done = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final AtomicLong longestNanos = new AtomicLong();
    private final Table table =
            new Table("When", "Seconds", "Commands a second", "Of the rate before", "Longest wait, ms", "Errors");
    private volatile boolean stopped;
    private double firstRate;

    private UnderLoad() {}

    private interface Phase {
        void run() throws InterruptedException;
    }

    static void run() throws InterruptedException {
        try (GrowingStore store = new GrowingStore(KEYS)) {
            new UnderLoad().measure(store);
            store.requireAllKeys();
            System.out.printf(
                    "%nCopied %,d bytes, %s the plan%n",
                    store.total("bytes_copied"),
                    Table.ratio((double) store.total("bytes_copied") / (double) store.plannedBytes));
        }
    }

    private void measure(GrowingStore store) throws InterruptedException {
        List<Thread> clients = IntStream.range(0, CONNECTIONS)
                .mapToObj(number -> new Thread(() -> work(store, number)))
                .toList();
        clients.forEach(Thread::start);
        Thread.sleep(WARM_MILLIS);
        phase("Before", () -> Thread.sleep(STEADY_MILLIS));
        phase("During", () -> store.grow(Throttle.AUTO));
        phase("While the sources compact", () -> Thread.sleep(STEADY_MILLIS));
        phase("After", () -> Thread.sleep(STEADY_MILLIS));
        stopped = true;
        for (Thread client : clients) {
            client.join();
        }
        table.print();
    }

    private void phase(String name, Phase phase) throws InterruptedException {
        Stream.of(done, errors, longestNanos).forEach(figure -> figure.set(0));
        long started = System.nanoTime();
        phase.run();
        double seconds = (double) (System.nanoTime() - started) / 1e9;
        double rate = (double) done.get() / seconds;
        firstRate = firstRate == 0 ? rate : firstRate;
        table.add(
                name,
                Table.figure(seconds),
                Table.figure(rate),
                Math.round(100 * rate / firstRate) + "%",
                Table.figure((double) longestNanos.get() / 1e6),
                Long.toString(errors.get()));
    }

    private void work(GrowingStore store, int number) {
        SplittableRandom random = new SplittableRandom(number);
        try (RespClient client = store.nodes.client(1 + number % (GrowingStore.NODES - 1))) {
            while (!stopped) {
                List<List<String>> commands = Stream.generate(() -> Dataset.key(random.nextInt(KEYS)))
                        .limit(PIPELINE)
                        .map(key ->
                                random.nextBoolean() ? List.of("get", key) : List.of("set", key, Dataset.value(random)))
                        .toList();
                long started = System.nanoTime();
                long failed = client.pipeline(commands).stream()
                        .filter(reply -> reply == null || reply.toString().startsWith("-"))
                        .count();
                longestNanos.accumulateAndGet(System.nanoTime() - started, Math::max);
                errors.addAndGet(failed);
                done.addAndGet(PIPELINE);
            }
        }
    }
}
