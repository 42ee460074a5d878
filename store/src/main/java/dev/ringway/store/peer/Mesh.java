package dev.ringway.store.peer;

import dev.ringway.cluster.Roster.Member;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Transport;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.host.Network;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.collection.LongObjectHashMap;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a link to every other member. Of two members the one with the higher id calls, since it joined later and so
 * knows the other. Everything here runs on the node's loop.
 */
public final class Mesh implements Network {
    private static final Logger LOG = LoggerFactory.getLogger(Mesh.class);
    private static final long PULSE_MILLIS = 100;
    // TCP backs off for minutes in a partition, so a new connection finds the peer sooner than an old one.
    private static final long LONGEST_SILENCE_MILLIS = 5000;
    private static final long MOST_BACKLOG = 64 << 20;

    private final Loop loop;
    private final Credentials self;
    private final @Nullable SslContext tls;
    private final Executor resolver;
    private final Map<Kind, BiConsumer<PeerLink, ByteBuffer>> receivers = new EnumMap<>(Kind.class);
    private final Map<Kind, byte[]> greetings = new EnumMap<>(Kind.class);
    private final List<Runnable> watchers = new ArrayList<>();
    private final LongObjectHashMap<PeerLink> open = new LongObjectHashMap<>();
    private final Set<PeerLink> links = new HashSet<>();
    private final Set<Long> calling = new HashSet<>();
    private final Map<Long, String> lastNews = new HashMap<>();
    private Map<Long, Member> members = Map.of();
    private LongConsumer partReceiver = member -> {};
    private Predicate<PeerLink> admission = link -> true;
    private long lastBeat = Monotonic.millis();
    private long awakeSince;
    private boolean leaving;

    /** {@code resolver} looks up host names, which may block. */
    public Mesh(Loop loop, Credentials self, @Nullable SslContext tls, Executor resolver) {
        this.loop = loop;
        this.self = self;
        this.tls = tls;
        this.resolver = resolver;
    }

    /** Sets who takes a kind of frame. The payload is good only during the call; a {@link FormatException} ends the link. */
    public void on(Kind kind, BiConsumer<PeerLink, ByteBuffer> receiver) {
        receivers.put(kind, receiver);
    }

    /** Runs {@code watcher} whenever a link has opened or ended. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    /** Sets who is told of a member from which part of a frame has come. */
    public void onPart(LongConsumer receiver) {
        partReceiver = receiver;
    }

    /** Sets who is asked about a link after its handshake, before it carries anything. */
    public void admitIf(Predicate<PeerLink> test) {
        admission = test;
    }

    /** Sends a frame on each link that opens. */
    public void greetWith(Kind kind, byte[] payload) {
        greetings.put(kind, payload);
    }

    public void setMembers(List<Member> all) {
        Map<Long, Member> byId = new HashMap<>();
        all.forEach(member -> byId.put(member.id(), member));
        members = byId;
    }

    public void start() {
        long now = Monotonic.millis();
        // After a pause of its own, this node has not been listening.
        awakeSince = now - lastBeat > LONGEST_SILENCE_MILLIS / 2 ? now : awakeSince;
        lastBeat = now;
        for (PeerLink link : List.copyOf(links)) {
            if (now - Math.max(awakeSince, link.heardAt()) > LONGEST_SILENCE_MILLIS) {
                link.end("it does not answer");
            } else if (link.isOpen()) {
                link.sendPulse();
            }
        }
        for (Member member : members.values()) {
            if (!leaving && member.id() < self.member() && !open.containsKey(member.id()) && calling.add(member.id())) {
                resolver.execute(() -> resolve(member));
            }
        }
        loop.schedule(PULSE_MILLIS, this::start);
    }

    private void resolve(Member member) {
        try {
            Address address = Address.parse(member.address());
            SocketAddress resolved = Transport.BEST.resolve(address);
            loop.execute(() -> call(member, new Dialer(address, resolved, tls)));
        } catch (IOException | IllegalArgumentException e) {
            loop.execute(() -> {
                calling.remove(member.id());
                // The resolver words a failure differently once it has cached it, and each wording would be logged.
                report(
                        member.id(),
                        "cannot be reached: "
                                + (e instanceof UnknownHostException ? "its host is unknown" : e.getMessage()));
            });
        }
    }

    private void call(Member member, Dialer dialer) {
        Channel channel = dialer.newChannel();
        dialer.connect(loop, channel, link(channel, member.id()));
    }

    /** Takes a connection that a peer seems to have made. */
    public void accept(Channel channel) {
        channel.pipeline().addLast(link(channel, 0));
    }

    private PeerLink link(Channel channel, long callee) {
        PeerLink link = new PeerLink(this, loop, channel, self, callee);
        links.add(link);
        if (leaving) {
            link.sayFarewell();
        }
        return link;
    }

    void opened(PeerLink link) {
        if (!admission.test(link)) {
            link.end("this node refuses to serve");
            return;
        }
        PeerLink earlier = open.get(link.member());
        if (earlier != null) {
            earlier.end("it has called again");
        }
        open.put(link.member(), link);
        greetings.forEach(link::send);
        report(link.member(), "is connected");
        watchers.forEach(Runnable::run);
    }

    void ended(PeerLink link, String cause) {
        links.remove(link);
        boolean wasOpen = link.equals(open.get(link.member()));
        if (link.wasCalling()) {
            calling.remove(link.member());
        }
        if (wasOpen || !open.containsKey(link.member())) {
            report(link.member(), "cannot be reached: " + cause);
        }
        if (wasOpen) {
            open.remove(link.member());
            watchers.forEach(Runnable::run);
        }
    }

    private void report(long id, String news) {
        Member member = members.get(id);
        if (member != null && !news.equals(lastNews.put(id, news))) {
            LOG.info("{} at {} {}", member.name(), member.address(), news);
        }
    }

    void deliver(PeerLink from, Kind kind, ByteBuffer payload) {
        BiConsumer<PeerLink, ByteBuffer> receiver = receivers.get(kind);
        if (receiver != null) {
            receiver.accept(from, payload);
        }
    }

    void deliverPart(PeerLink from) {
        partReceiver.accept(from.member());
    }

    public @Nullable PeerLink linkTo(long member) {
        return open.get(member);
    }

    @Override
    public void send(long member, byte[] bytes, int length) {
        send(member, Kind.PROTOCOL, bytes, length);
    }

    @Override
    public boolean isCongested(long member) {
        PeerLink link = open.get(member);
        return link != null && link.unsentBytes() > 0;
    }

    void sendGossip(String address, byte[] message) {
        for (Member member : members.values()) {
            if (member.address().equals(address)) {
                send(member.id(), Kind.GOSSIP, message, message.length);
            }
        }
    }

    private void send(long member, Kind kind, byte[] bytes, int length) {
        PeerLink link = open.get(member);
        if (link != null && link.backlog() < MOST_BACKLOG) {
            link.send(kind, bytes, length);
        }
    }

    /** Takes no more frames, and tells the peers so. Every job that they forwarded must have been answered. */
    public void leave() {
        leaving = true;
        links.forEach(PeerLink::sayFarewell);
    }

    public boolean isAlone() {
        return open.isEmpty();
    }

    /** Sends what waits, ahead of the end of the turn. */
    public void flush() {
        // A copy, since a failed write ends its link.
        for (PeerLink link : links.toArray(PeerLink[]::new)) {
            link.beforeFlush();
        }
    }
}
