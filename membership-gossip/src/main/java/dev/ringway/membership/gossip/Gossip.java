package dev.ringway.membership.gossip;

import dev.ringway.membership.MapFeed;
import dev.ringway.membership.Suspects;
import io.scalecube.cluster.ClusterImpl;
import io.scalecube.cluster.ClusterMessageHandler;
import io.scalecube.cluster.Member;
import io.scalecube.cluster.membership.MembershipEvent;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which nodes look alive, by SWIM (Das, Gupta and Motivala, 2002), and passes on maps that a home has committed.
 * It has no way to make a map, so no failure can change one. Thread-safe.
 */
public final class Gossip implements Suspects, AutoCloseable {
    /** A dead node is then suspected within about 4 s among 3 nodes, and 10 s among 50. */
    public static final Duration DEFAULT_PING = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(Gossip.class);
    private static final int MOST_WAITING = 256;

    private final String name;
    private final String cluster;
    private final MapFeed feed;
    private final Link link;
    private final Spreader spreader;
    private final SwimTransport transport;
    private final ClusterImpl swim;
    // When it is full a packet is dropped, and a later one carries the same news.
    private final BlockingQueue<Packet> inbox = new ArrayBlockingQueue<>(MOST_WAITING);
    // By scalecube's id, which is new with each start of a process.
    private final Map<String, Member> others = new ConcurrentHashMap<>();
    private volatile Set<String> alive;
    private volatile boolean closed;

    private Gossip(String name, MapFeed feed, Link link, List<String> seeds, Duration ping) {
        this.name = name;
        this.feed = feed;
        this.link = link;
        cluster = feed.map().cluster();
        alive = Set.of(name);
        spreader = new Spreader(
                feed, link, () -> others.values().stream().map(Member::address).toList());
        transport = new SwimTransport(link.address(), (to, body) -> spreader.send(to, Packet.Kind.SWIM, body));
        int millis = (int) ping.toMillis();
        List<String> otherSeeds =
                seeds.stream().filter(seed -> !seed.equals(link.address())).toList();
        swim = new ClusterImpl()
                .config(config -> config.memberAlias(name).metadataTimeout(4 * millis))
                .transportFactory(() -> config -> transport)
                .failureDetector(config -> config.pingInterval(millis).pingTimeout(millis / 2))
                // scalecube sends each rumour to each peer as a message of its own, and whoever learns news in a sync
                // starts another. Under load they crowd out the pings, and each missed ping makes more of them. So no
                // rumours are sent: a sync with one peer a ping spreads news in as few rounds, at a constant cost.
                .gossip(config -> config.gossipFanout(0).gossipInterval(millis).gossipRepeatMult(1))
                .membership(config -> config.seedMembers(otherSeeds)
                        .suspicionMult(3)
                        .syncInterval(millis)
                        .syncTimeout(2 * millis))
                .handler(started -> new ClusterMessageHandler() {
                    @Override
                    public void onMembershipEvent(MembershipEvent event) {
                        note(event);
                    }
                });
    }

    /**
     * Joins the others. The link is gossip's from here on, and is closed with it.
     *
     * @param name this node's name in the map, or any other name for a process that is no node
     * @param feed the {@code Router} or {@code Follower} whose map is spread and kept up to date
     * @param seeds addresses of several others; those that are down now are tried again
     */
    public static Gossip start(String name, MapFeed feed, Link link, List<String> seeds) {
        return start(name, feed, link, seeds, DEFAULT_PING);
    }

    /** The same, with the time between two pings. Suspicion takes about 3 × log₂(nodes + 1) + 2 of them. */
    public static Gossip start(String name, MapFeed feed, Link link, List<String> seeds, Duration ping) {
        Gossip gossip = new Gossip(name, feed, link, seeds, ping);
        link.listen(gossip::receive);
        Thread spreading = new Thread(gossip::spread, "ringway-gossip-maps");
        spreading.setDaemon(true);
        spreading.start();
        try {
            requireOwnHostName();
            gossip.swim.startAwait();
        } catch (RuntimeException e) {
            gossip.closed = true;
            link.close();
            throw e;
        }
        return gossip;
    }

    // scalecube looks the name up whatever its transport, and logs a stack trace if that fails.
    private static void requireOwnHostName() {
        try {
            LOG.debug("This machine is {}", InetAddress.getLocalHost());
        } catch (UnknownHostException e) {
            throw new IllegalStateException("this machine's host name does not resolve: " + e.getMessage());
        }
    }

    private void receive(byte[] message) {
        Packet.parse(message).filter(packet -> packet.cluster().equals(cluster)).ifPresent(packet -> {
            if (packet.kind() == Packet.Kind.SWIM) {
                transport.receive(packet.body());
            }
            boolean isNews = packet.kind() == Packet.Kind.WANT
                    || packet.epoch() > feed.map().epoch();
            if (isNews && !inbox.offer(packet)) {
                LOG.debug("Too busy for a packet from {}", packet.sender());
            }
        });
    }

    // On a thread of its own, since building a large map would hold up the answers to pings.
    private void spread() {
        long nextRound = System.nanoTime();
        while (!closed) {
            try {
                Packet packet = inbox.poll(nextRound - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (packet != null) {
                    spreader.receive(packet);
                }
                if (System.nanoTime() - nextRound >= 0) {
                    nextRound = System.nanoTime() + Spreader.ROUND.toNanos();
                    spreader.round();
                }
            } catch (InterruptedException e) {
                return;
            } catch (Throwable e) { // The link and the feed may be the user's.
                LOG.warn("Cannot pass a map on", e);
            }
        }
    }

    private synchronized void note(MembershipEvent event) {
        Member member = event.member();
        if (event.isAdded() || event.isUpdated()) {
            others.put(member.id(), member);
        } else {
            others.remove(member.id());
        }
        Set<String> before = alive;
        alive = Stream.concat(Stream.of(name), others.values().stream().map(Member::alias))
                .collect(Collectors.toUnmodifiableSet());
        if (!alive.equals(before)) {
            LOG.info("{} looks {}", member.alias(), alive.contains(member.alias()) ? "alive" : "down");
        }
    }

    /** Returns the names of the processes that look alive, this one's among them. */
    public Set<String> alive() {
        return alive;
    }

    /** A node that has never been heard of is suspected too. */
    @Override
    public boolean isSuspect(String node) {
        return !alive.contains(node);
    }

    /** Tells the others that this process is leaving, which takes a few pings' time. */
    @Override
    public void close() {
        swim.shutdown();
        swim.onShutdown().timeout(Duration.ofSeconds(10)).onErrorComplete().block();
        closed = true;
        link.close();
    }
}
