package dev.ringway.bench.router;

import dev.ringway.bench.Table;
import dev.ringway.cluster.Change;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.gossip.Gossip;
import dev.ringway.membership.gossip.TcpLink;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Router;
import dev.ringway.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Times a change, from the start of its commit until the last of 50 routers, each with its own connection, uses it. */
final class Spread implements AutoCloseable {
    private static final int WATCHERS = 50;
    private static final int CHANGES = 7;

    private final Home home;
    private final List<Home> homes = new ArrayList<>();
    private final List<Router> routers = new ArrayList<>();
    private final List<Gossip> gossips = new ArrayList<>();

    Spread(String where, int nodes) {
        home = open(where);
        Await.until("the home answers", () -> home.read().isEmpty());
        new Cluster(home)
                .init(Placements.ring(Topology.of(
                        IntStream.range(0, nodes).mapToObj(Spread::node).toList())));
    }

    private static Node node(int number) {
        return Node.of("cache-" + number)
                .withAddress("10.0." + number / 250 + "." + number % 250 + ":6379")
                .withRack("rack-" + number % 3);
    }

    private Home open(String where) {
        homes.add(Home.open(where, Access.DEFAULT.withTimeout(Duration.ofSeconds(30))));
        return homes.get(homes.size() - 1);
    }

    void watchHome() {
        for (int i = 0; i < WATCHERS; i++) {
            routers.add(Router.follow(open(home.where())));
        }
    }

    /** One router watches the home. The others have copies that never change, and hear of each map by gossip. */
    void watchByGossip(Path folder) throws IOException {
        String secret = UUID.randomUUID().toString();
        List<String> seeds = new ArrayList<>();
        for (int i = 0; i < WATCHERS; i++) {
            Path copy = Files.write(
                    folder.resolve(UUID.randomUUID() + ".json"), home.read().orElseThrow());
            routers.add(Router.follow(open(i == 0 ? home.where() : copy.toString())));
            TcpLink link = new TcpLink(0, secret);
            gossips.add(Gossip.start(
                    "process-" + i,
                    routers.get(i),
                    link,
                    seeds.stream().limit(3).toList()));
            seeds.add(link.address());
        }
        Await.until(
                "all know all",
                () -> gossips.stream().allMatch(gossip -> gossip.alive().size() == WATCHERS));
    }

    /** Returns the map's kilobytes, and the median and the longest time in milliseconds. No change is left out. */
    List<String> measure() throws InterruptedException {
        Cluster cluster = new Cluster(home);
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < CHANGES; i++) {
            Proposal proposal = Proposal.of(cluster.map(), new Change.Add(node(20_000 + i)));
            Thread.sleep(300 + 7L * i); // Out of step with the file's poll.
            long started = System.nanoTime();
            long epoch = cluster.commit(proposal, Duration.ZERO).epoch();
            for (Router router : routers) {
                if (!router.awaitEpoch(epoch, Duration.ofMinutes(1))) {
                    throw new IllegalStateException("a router never got epoch " + epoch);
                }
            }
            millis.add((double) (System.nanoTime() - started) / 1e6);
        }
        return List.of(
                Table.figure(home.read().orElseThrow().length / 1e3),
                Table.figure(Table.median(millis)),
                Table.figure(Collections.max(millis)));
    }

    @Override
    public void close() throws InterruptedException {
        List<Thread> leaving =
                gossips.stream().map(gossip -> new Thread(gossip::close)).toList();
        leaving.forEach(Thread::start);
        for (Thread thread : leaving) {
            thread.join();
        }
        routers.forEach(Router::close);
        homes.forEach(Home::close);
    }
}
