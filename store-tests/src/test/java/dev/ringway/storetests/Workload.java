package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.simulation.history.History;
import dev.ringway.simulation.history.Verdict;
import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.RespClient;
import java.io.UncheckedIOException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plain clients of every node that read, set, increment and swap a few counters, and record all that they see. */
final class Workload implements AutoCloseable {
    private static final int KEYS = 12;
    private static final int CLIENTS_A_NODE = 2;
    private static final long PAUSE_NANOS = 2_000_000;

    private final IntFunction<RespClient> connect;
    private final String prefix;
    private final List<History<Long>> histories =
            Stream.generate(History<Long>::new).limit(KEYS).toList();
    private final AtomicLongArray writes = new AtomicLongArray(KEYS);
    private final AtomicLong values = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final Queue<String> surprises = new ConcurrentLinkedQueue<>();
    private final Queue<String> errorReplies = new ConcurrentLinkedQueue<>();
    private final List<Thread> clients;
    private volatile boolean stopped;

    Workload(LocalCluster cluster, int nodes, String prefix) {
        this(cluster::client, nodes, prefix);
    }

    /** {@code connect} opens a connection to the node with a number from 1 to {@code nodes}. */
    Workload(IntFunction<RespClient> connect, int nodes, String prefix) {
        this.connect = connect;
        this.prefix = prefix;
        clients = IntStream.range(0, nodes * CLIENTS_A_NODE)
                .mapToObj(number -> new Thread(() -> work(1 + number % nodes, new Random(number))))
                .toList();
        clients.forEach(Thread::start);
    }

    private void work(int node, Random random) {
        while (!stopped) {
            try (RespClient client = connect.apply(node)) {
                while (!stopped) {
                    call(client, random.nextInt(KEYS), random.nextInt(5));
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            } catch (UncheckedIOException | AssertionError lost) {
                errors.incrementAndGet();
                LockSupport.parkNanos(25 * PAUSE_NANOS);
            }
        }
    }

    private void call(RespClient client, int key, int kind) {
        // Far apart, so that no run of increments leads from one to another.
        long value = values.addAndGet(1_000_000);
        String name = prefix + key;
        Object[] command = switch (kind) {
            case 0 -> new Object[] {"set", name, value};
            case 1 -> new Object[] {"getset", name, value};
            case 2 -> new Object[] {"incr", name};
            default -> new Object[] {"get", name};
        };
        History.Step<Long> effect = old -> kind < 2 ? value : kind == 2 ? old + 1 : old;
        History<Long> history = histories.get(key);
        long start = System.nanoTime();
        String reply;
        try {
            reply = client.text(command);
        } catch (UncheckedIOException | AssertionError lost) {
            if (kind < 3) {
                history.unknown(start, List.of(command), effect);
            }
            throw lost;
        }
        long end = System.nanoTime();
        if (!reply.startsWith("-")) {
            long seen = kind == 0 || reply.equals("null") ? 0 : Long.parseLong(reply) - (kind == 2 ? 1 : 0);
            history.done(
                    start,
                    end,
                    List.of(command) + " = " + reply,
                    old -> kind == 0 || old == seen ? effect.apply(old) : null);
            writes.addAndGet(key, kind < 3 ? 1 : 0);
            return;
        }
        errors.incrementAndGet();
        errorReplies.add(LocalTime.now(ZoneOffset.UTC) + " after " + (end - start) / 1_000_000 + " ms: " + reply);
        if (reply.startsWith("-ERR outcome unknown")) {
            history.unknown(start, List.of(command), effect);
        } else if (!reply.startsWith("-CLUSTERDOWN") && !reply.startsWith("-TRYAGAIN")) {
            surprises.add(reply);
        }
    }

    /** Returns once every key has been written a few more times. */
    void awaitProgress() {
        long[] before = IntStream.range(0, KEYS).mapToLong(writes::get).toArray();
        Await.until(
                "every key is written",
                () -> IntStream.range(0, KEYS).allMatch(key -> writes.get(key) >= before[key] + 5));
    }

    /** Returns how many calls have failed, or lost their connection. */
    long errors() {
        return errors.get();
    }

    /** Returns the errors that nodes have answered with, and when. */
    List<String> errorReplies() {
        return List.copyOf(errorReplies);
    }

    /** Stops, reads every key once more, and checks all that was seen. */
    void verify() throws InterruptedException {
        close();
        for (Thread client : clients) {
            client.join();
        }
        try (RespClient client = connect.apply(1)) {
            IntStream.range(0, KEYS).forEach(key -> call(client, key, 3));
        }
        assertThat(surprises).isEmpty();
        for (History<Long> history : histories) {
            Verdict verdict = history.check(0L);
            assertThat(verdict.isLinearizable()).as(verdict.explanation()).isTrue();
        }
    }

    @Override
    public void close() {
        stopped = true;
    }
}
