package dev.ringway.bench.profiles;

import dev.ringway.bench.Keys;
import dev.ringway.compat.Profiles;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.spy.memcached.DefaultHashAlgorithm;
import net.spy.memcached.KetamaNodeLocator;
import net.spy.memcached.MemcachedNode;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Ketama with MD5 for the keys too. */
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Ketama extends Race {
    private Placement placement;
    private KetamaNodeLocator locator;

    @Setup
    public void setUp() {
        String[] names = new String[nodes];
        List<MemcachedNode> servers = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
            InetSocketAddress address = new InetSocketAddress("127.0." + i / 250 + "." + (1 + i % 250), 11_211);
            names[i] = address.toString();
            servers.add(stub(MemcachedNode.class, Map.of("getSocketAddress", address)));
        }
        placement = Profiles.of(Scheme.of("spymemcached"), Topology.named(names));
        locator = new KetamaNodeLocator(servers, DefaultHashAlgorithm.KETAMA_HASH);
        start(
                key -> placement.owner(key).name(),
                key -> locator.getPrimary(key).getSocketAddress().toString());
    }

    @Benchmark
    public void ringway(Blackhole sink) {
        for (String key : keys) {
            sink.consume(placement.owner(key));
        }
    }

    @Benchmark
    public void spymemcached(Blackhole sink) {
        for (String key : keys) {
            sink.consume(locator.getPrimary(key));
        }
    }
}
