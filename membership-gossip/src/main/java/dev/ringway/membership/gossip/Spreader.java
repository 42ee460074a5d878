package dev.ringway.membership.gossip;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.MapFeed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Spreads the newest map. Every packet names its sender's epoch, and whoever is behind asks for the map, so it travels
 * about once to each process. For a few rounds after a change, a process also announces it. For one thread.
 */
final class Spreader {
    static final Duration ROUND = Duration.ofMillis(50);

    private static final int PEERS_PER_ROUND = 3;
    private static final int ROUNDS_BETWEEN_REQUESTS = 5;
    private static final byte[] NOTHING = {};

    private final MapFeed feed;
    private final Link link;
    private final Supplier<List<String>> peers;
    private long announced;
    private int roundsToAnnounce;
    private int roundsToNextRequest;
    private long storedEpoch;
    private byte[] stored = NOTHING;

    Spreader(MapFeed feed, Link link, Supplier<List<String>> peers) {
        this.feed = feed;
        this.link = link;
        this.peers = peers;
        announced = feed.map().epoch();
    }

    void round() {
        roundsToNextRequest = Math.max(0, roundsToNextRequest - 1);
        long epoch = feed.map().epoch();
        if (epoch > announced) {
            announced = epoch;
            roundsToNextRequest = 0;
            roundsToAnnounce =
                    1 + Integer.SIZE - Integer.numberOfLeadingZeros(peers.get().size());
        }
        if (roundsToAnnounce > 0) {
            roundsToAnnounce--;
            List<String> all = new ArrayList<>(peers.get());
            Collections.shuffle(all);
            all.stream().limit(PEERS_PER_ROUND).forEach(peer -> send(peer, Packet.Kind.HAVE, NOTHING));
        }
    }

    void receive(Packet packet) {
        ClusterMap map = feed.map();
        if (packet.kind() == Packet.Kind.WANT && packet.epoch() < map.epoch()) {
            if (storedEpoch != map.epoch()) {
                stored = MapFile.toBytes(map);
                storedEpoch = map.epoch();
            }
            send(packet.sender(), Packet.Kind.MAP, stored);
        } else if (packet.epoch() > map.epoch() && packet.kind() == Packet.Kind.MAP) {
            feed.offer(packet.body(), "gossip from " + packet.sender());
        } else if (packet.epoch() > map.epoch() && roundsToNextRequest == 0) {
            roundsToNextRequest = ROUNDS_BETWEEN_REQUESTS;
            send(packet.sender(), Packet.Kind.WANT, NOTHING);
        }
    }

    /** This alone may be called on any thread. */
    void send(String to, Packet.Kind kind, byte[] body) {
        ClusterMap map = feed.map();
        long epoch = kind == Packet.Kind.MAP ? storedEpoch : map.epoch();
        byte[] message = new Packet(kind, map.cluster(), link.address(), epoch, body).toBytes();
        if (message.length <= Link.MAX_MESSAGE) {
            link.send(to, message);
        }
    }
}
