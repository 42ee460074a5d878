package dev.ringway.examples.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Router;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Resizes a pool of worker processes under load, and fails if any count is lost, repeated or made by two at once. */
public final class Demo {
    private static final int KEYS = 100;
    private static final int CLIENTS = 4;

    private final Path folder;
    private final List<Process> workers = new ArrayList<>();
    private final Set<String> replies = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    /** What the clients saw: {@code counted} is the sum of the final counts. */
    public record Result(long requests, long counted, int staleRedirects) {}

    private Demo(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("ringway-workers");
        Result result = run(folder, System.out);
        System.out.printf(
                "%d requests, %d counted, none twice. The stale client was redirected %d times.%nThe map is in %s.%n",
                result.requests, result.counted, result.staleRedirects, folder);
        System.exit(result.requests == result.counted ? 0 : 1);
    }

    /** Keeps the map and the counts in {@code folder}, and says what it does on {@code out}. */
    public static Result run(Path folder, PrintStream out)
            throws IOException, InterruptedException, ExecutionException {
        Demo demo = new Demo(folder);
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (Home home = Home.open(folder.resolve("map.json").toString())) {
            return demo.resizeUnderLoad(home, clients, out);
        } finally {
            demo.stopping = true;
            clients.shutdownNow();
            for (Process worker : demo.workers) {
                worker.getOutputStream().close();
                worker.waitFor();
            }
        }
    }

    private Result resizeUnderLoad(Home home, ExecutorService clients, PrintStream out)
            throws IOException, InterruptedException, ExecutionException {
        Cluster cluster = new Cluster(home);
        cluster.init(Placements.ring(Topology.named("w1")));
        cluster.change(new Change.Replace("w1", start(home, "w1"))); // Its port is known only now.
        cluster.change(new Change.Add(start(home, "w2")));
        Router stale = Router.follow(home);
        stale.close();
        try (Router router = Router.follow(home)) {
            List<Future<?>> load = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                Random random = new Random(i);
                load.add(clients.submit(() -> press(router, random)));
            }
            for (Change change :
                    List.of(new Change.Add(start(home, "w3")), new Change.Remove("w1"), new Change.Weight("w2", 3))) {
                ClusterMap begun = cluster.commit(Proposal.of(cluster.map(), change), Duration.ofSeconds(1));
                out.println(change.describe() + ": done in epoch "
                        + cluster.finish(begun, state -> {}).epoch());
            }
            stopping = true;
            for (Future<?> client : load) {
                client.get();
            }
        }
        try (CounterClient client = new CounterClient(stale)) {
            long counted = 0;
            for (int key = 0; key < KEYS; key++) {
                counted += client.increment("key:" + key) - 1;
            }
            return new Result(replies.size(), counted, client.redirects());
        }
    }

    private int press(Router router, Random random) throws IOException, InterruptedException {
        try (CounterClient client = new CounterClient(router)) {
            while (!stopping) {
                String key = "key:" + random.nextInt(KEYS);
                if (!replies.add(key + "=" + client.increment(key))) {
                    throw new IllegalStateException("two requests got the same count of " + key);
                }
            }
            return client.redirects();
        }
    }

    private Node start(Home home, String name) throws IOException {
        Process worker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CounterWorker.class.getName(),
                        home.where(),
                        name,
                        "0",
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        workers.add(worker);
        return Node.of(name)
                .withAddress("127.0.0.1:"
                        + Integer.parseInt(worker.inputReader(UTF_8).readLine()));
    }
}
