package dev.ringway.membership.gossip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Router;
import dev.ringway.testing.Await;
import dev.ringway.testing.Fuzz;
import dev.ringway.testing.Ports;
import io.scalecube.cluster.transport.api.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GossipTest {
    private static final String SECRET = "sixteen characters or more";
    private static final ClusterMap FIRST = ClusterMap.first("one", Placements.ring(Topology.named("a", "b", "c")));

    private static final Duration PING = Duration.ofMillis(200);

    @TempDir
    Path folder;

    private final List<Peer> peers = new ArrayList<>();
    private final AtomicLong sent = new AtomicLong();

    /** A process with a copy of the map of its own, whose link can be unplugged. */
    private final class Peer implements Link {
        final Path file;
        final Link link;
        final Router router;
        final Gossip gossip;
        volatile boolean unplugged;
        volatile boolean broken;

        Peer(String name, ClusterMap map, String secret) throws IOException {
            file = Files.write(folder.resolve(name + ".json"), MapFile.toBytes(map));
            link = new TcpLink(0, secret);
            router = Router.follow(Home.open(file.toString()));
            List<String> seeds = peers.stream().limit(1).map(Peer::address).toList();
            gossip = Gossip.start(name, router, this, seeds, PING);
            peers.add(this);
        }

        @Override
        public String address() {
            return link.address();
        }

        @Override
        public void listen(Consumer<byte[]> receiver) {
            link.listen(message -> {
                if (!unplugged) {
                    receiver.accept(message);
                }
            });
        }

        @Override
        public void send(String address, byte[] message) {
            if (broken) {
                throw new NoClassDefFoundError("on purpose");
            }
            if (!unplugged) {
                sent.incrementAndGet();
                link.send(address, message);
            }
        }

        @Override
        public void close() {
            link.close();
        }
    }

    @AfterEach
    void stop() {
        // Leaving takes a few pings, so all leave together.
        peers.stream()
                .map(peer -> CompletableFuture.runAsync(peer.gossip::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        peers.forEach(peer -> peer.router.close());
    }

    private void awaitAllAlive() {
        Await.until(
                "all know all",
                () -> peers.stream().allMatch(peer -> peer.gossip.alive().size() == peers.size()));
    }

    @Test
    void aLinkThatThrowsErrorsForAWhileStopsNothing() throws Exception {
        Peer healthy = new Peer("healthy", FIRST, SECRET);
        Peer failing = new Peer("failing", FIRST, SECRET);
        awaitAllAlive();
        failing.broken = true;
        new Cluster(Home.open(failing.file.toString())).change(new Change.Add(Node.of("d")));
        Await.until("it looks down", () -> failing.router.epoch() == 2 && healthy.gossip.isSuspect("failing"));

        failing.broken = false;
        awaitAllAlive();
        Await.until("its map is passed on", () -> healthy.router.epoch() == 2);
        healthy.unplugged = true;
        Await.until("it notices a failure", () -> failing.gossip.isSuspect("healthy"));
    }

    @Test
    void spreadsAMapThatOnlyOneProcessHasAndCatchesUpOneThatWasAway() throws Exception {
        for (int i = 0; i < 6; i++) {
            new Peer("p" + i, FIRST, SECRET);
        }
        awaitAllAlive();
        peers.get(5).unplugged = true;
        new Cluster(Home.open(peers.get(3).file.toString())).change(new Change.Add(Node.of("d")));
        Await.until(
                "five have it",
                () -> peers.stream().filter(peer -> peer.router.epoch() == 2).count() == 5);
        peers.get(5).unplugged = false;
        Await.until("the last has it", () -> peers.get(5).router.epoch() == 2);
        assertThat(peers.get(5).router.map().placement().topology().contains("d"))
                .isTrue();
    }

    @Test
    void manyThatJoinAtOnceFindEachOtherWithAFewMessagesAPing() throws IOException {
        long started = System.nanoTime();
        int count = 25;
        for (int i = 0; i < count; i++) {
            new Peer("p" + i, FIRST, SECRET);
        }
        awaitAllAlive();
        // A ping and a sync with their answers, with room for indirect pings; and each checks each that it hears of.
        long pings = (System.nanoTime() - started) / PING.toNanos() + 1;
        assertThat(sent.get()).isLessThan(count * (16 * pings + 8L * count));
    }

    @Test
    void aFlappingNodeIsSuspectedAndTheMapStays() throws IOException {
        Peer a = new Peer("a", FIRST, SECRET);
        new Peer("b", FIRST, SECRET);
        Peer c = new Peer("c", FIRST, SECRET);
        for (int flap = 0; flap < 2; flap++) {
            awaitAllAlive();
            c.unplugged = true;
            Await.until(
                    "c is suspected, and alone",
                    () -> a.gossip.isSuspect("c") && c.gossip.alive().equals(Set.of("c")));
            assertThat(a.router.liveReplicas("key", 3, a.gossip)).doesNotContain(Node.of("c"));
            assertThat(a.router.replicas("key", 3)).contains(Node.of("c"));
            c.unplugged = false;
        }
        awaitAllAlive();
        for (Peer peer : peers) {
            assertThat(peer.router.epoch()).isEqualTo(1);
            assertThat(peer.file).hasBinaryContent(MapFile.toBytes(FIRST));
        }
    }

    @Test
    void ignoresAnotherClusterAndAnotherSecret() throws IOException {
        Peer a = new Peer("a", FIRST, SECRET);
        new Peer("foreign", ClusterMap.first("two", FIRST.placement()).next(FIRST.placement()), SECRET);
        new Peer("guessing", FIRST.next(FIRST.placement()), "some other long secret");
        new Peer("b", FIRST, SECRET);
        Await.until("the last to start has joined", () -> !a.gossip.isSuspect("b"));
        assertThat(a.gossip.alive()).containsOnly("a", "b");
        assertThat(a.router.epoch()).isEqualTo(1);
        assertThat(a.address()).startsWith("127.0.0.1:");
        assertThatThrownBy(() -> new TcpLink(0, "short")).hasMessageContaining("at least 16");
    }

    @Test
    void aLinkThatIsClosedWhileItDialsLogsNothing() {
        PrintStream usual = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        List<Integer> ports = Stream.generate(Ports::free).limit(10).toList();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            for (int i = 0; i < 30; i++) {
                try (Link link = new TcpLink(0, SECRET)) {
                    ports.forEach(port -> link.send("127.0.0.1:" + port, new byte[1]));
                }
            }
        } finally {
            System.setErr(usual);
        }
        assertThat(log.toString(UTF_8)).doesNotContain("RejectedExecutionException");
    }

    @Test
    void buildsNoClassesButScalecubesOwn() {
        List<Message> arrived = new CopyOnWriteArrayList<>();
        SwimTransport receiver = new SwimTransport("b:1", (to, bytes) -> {});
        receiver.listen().subscribe(arrived::add);
        SwimTransport sender = new SwimTransport("a:1", (to, bytes) -> receiver.receive(bytes));
        sender.send(
                        "b:1",
                        Message.withData(new HashMap<>()).qualifier("foreign").build())
                .block();
        sender.send("b:1", Message.withData("text").qualifier("plain").build()).block();
        assertThat(arrived).extracting(Message::qualifier).containsExactly("plain");
    }

    @Test
    void packetsKeepTheirFormatAndSurviveDamage() {
        byte[] packet = new Packet(Packet.Kind.MAP, "id", "a:1", 7, new byte[] {9}).toBytes();
        assertThat(HexFormat.of().formatHex(packet))
                .isEqualTo("0104" + "00026964" + "0003613a31" + "0000000000000007" + "09");
        Fuzz.run(
                List.of(packet),
                5_000,
                input -> Packet.parse(input)
                        .ifPresent(read -> assertThat(read.body().length).isLessThan(input.length)));
    }
}
