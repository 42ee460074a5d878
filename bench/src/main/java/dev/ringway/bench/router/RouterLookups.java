package dev.ringway.bench.router;

import dev.ringway.bench.Keys;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.router.Router;
import dev.ringway.scheme.Schemes;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.Blackhole;

/** From a string key to its node, through a router that is watching a file, and on the same placement bare. */
@State(Scope.Benchmark)
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class RouterLookups {
    @Param("10")
    int nodes;

    @Param("ring")
    String algorithm;

    private String[] keys;
    private Scratch scratch;
    private Router router;
    private Placement placement;

    @Setup
    public void setUp() throws IOException {
        keys = Keys.SHORT.generate();
        scratch = new Scratch();
        Home home = Home.open(scratch.path().resolve("map.json").toString());
        new Cluster(home).init(Schemes.place(Scheme.of(algorithm), Topology.numbered(nodes)));
        router = Router.follow(home);
        placement = router.map().placement();
    }

    @TearDown
    public void tearDown() throws IOException {
        router.close();
        scratch.close();
    }

    @Benchmark
    public void bare(Blackhole sink) {
        for (String key : keys) {
            sink.consume(placement.owner(key));
        }
    }

    @Benchmark
    public void owner(Blackhole sink) {
        for (String key : keys) {
            sink.consume(router.owner(key));
        }
    }

    @Benchmark
    @Threads(Threads.MAX)
    public void bareOnEveryCore(Blackhole sink) {
        bare(sink);
    }

    @Benchmark
    @Threads(Threads.MAX)
    public void routeOnEveryCore(Blackhole sink) {
        route(sink);
    }

    @Benchmark
    public void route(Blackhole sink) {
        for (String key : keys) {
            Router.Route route = router.route(key);
            sink.consume(route.owner());
            sink.consume(route.epoch());
        }
    }
}
