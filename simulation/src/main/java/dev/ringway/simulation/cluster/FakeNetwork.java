package dev.ringway.simulation.cluster;

import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.message.Envelope;
import dev.ringway.replication.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Carries envelopes between machines: in order and quickly, until it is told otherwise. */
public final class FakeNetwork {
    /** A delay that means the message is lost. */
    public static final long LOST = -1;

    /** A delay that lasts until {@link #release}. */
    public static final long PARKED = -2;

    private final World world;
    private final Cluster cluster;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Cut> cuts = new ArrayList<>();
    private final Map<Integer, Long> lastArrivals = new HashMap<>();
    private final Map<Machine, List<byte[]>> parked = new HashMap<>();
    private double loss;
    private double disorder;
    private long maxDelay = World.MILLI;

    /** Sees each message as it is sent, and may hold it back from the others in its envelope. */
    @FunctionalInterface
    public interface Rule {
        /** Returns 0, {@link #LOST}, {@link #PARKED}, or a delay after which the message arrives, whatever links are cut. */
        long delay(Machine from, Machine to, Message message);
    }

    FakeNetwork(World world, Cluster cluster) {
        this.world = world;
        this.cluster = cluster;
    }

    /** Sets the chance that an envelope is lost, and the chance that it is repeated or overtaken. */
    public void degrade(double lossChance, double disorderChance, long maxDelayMicros) {
        loss = lossChance;
        disorder = disorderChance;
        maxDelay = maxDelayMicros;
    }

    /** Applies the rule until the result is run. */
    public Runnable apply(Rule rule) {
        rules.add(rule);
        return () -> rules.remove(rule);
    }

    /** Cuts the links that match until the result is run. What was sent meanwhile is lost, or delivered then. */
    public Runnable cut(BiPredicate<Machine, Machine> links, boolean deliverLater) {
        Cut cut = new Cut(links, deliverLater);
        cuts.add(cut);
        return () -> {
            if (cuts.remove(cut)) {
                cut.held.forEach(Runnable::run);
            }
        };
    }

    /** Delivers the messages that are parked for the machine. */
    public void release(Machine to) {
        Objects.requireNonNullElse(parked.remove(to), List.<byte[]>of()).forEach(bytes -> deliver(to, bytes));
    }

    public void heal() {
        cluster.machines().forEach(this::release);
        rules.clear();
        List<Cut> healed = List.copyOf(cuts);
        cuts.clear();
        degrade(0, 0, World.MILLI);
        healed.forEach(cut -> cut.held.forEach(Runnable::run));
    }

    void send(Machine from, long member, byte[] bytes) {
        Machine to = cluster.machineOf(member);
        if (rules.isEmpty() || bytes.length == Envelope.Header.BYTES) {
            carry(from, to, bytes);
            return;
        }
        Envelope envelope = Envelope.decode(ByteBuffer.wrap(bytes), cluster.slots());
        Map<Long, ByteWriter> byDelay = new TreeMap<>();
        byDelay.put(0L, open(envelope));
        for (Message message : envelope.messages()) {
            long delay = 0;
            for (int i = 0; i < rules.size() && delay == 0; i++) {
                delay = rules.get(i).delay(from, to, message);
            }
            ByteWriter part = byDelay.computeIfAbsent(delay, any -> open(envelope));
            if (delay != LOST) {
                message.write(part);
            }
        }
        byDelay.forEach((delay, part) -> {
            // A real loss takes a whole envelope, and shows as a gap. Here a repeated header makes the gap.
            if (delay == PARKED) {
                parked.computeIfAbsent(to, any -> new ArrayList<>()).add(part.toBytes());
            } else if (delay <= 0) {
                carry(from, to, part.toBytes());
            } else {
                world.after(delay, () -> deliver(to, part.toBytes()));
            }
        });
    }

    private static ByteWriter open(Envelope like) {
        ByteWriter out = new ByteWriter();
        like.header().write(out);
        return out;
    }

    private void carry(Machine from, Machine to, byte[] bytes) {
        for (Cut cut : cuts) {
            if (cut.links.test(from, to)) {
                if (cut.deliverLater && bytes.length > Envelope.Header.BYTES) {
                    cut.held.add(() -> carry(from, to, bytes));
                }
                return;
            }
        }
        if (world.chance(loss)) {
            return;
        }
        long arrival = lastArrivals.merge(
                from.index() << 16 | to.index(), world.now() + world.around(50, maxDelay), Math::max);
        Runnable deliver = () -> deliver(to, bytes);
        long delay = arrival - world.now();
        if (world.chance(disorder)) {
            world.after(delay + world.around(100, 300 * World.MILLI), deliver);
            if (world.chance(0.5)) {
                return;
            }
        }
        world.after(delay, deliver);
    }

    private static void deliver(Machine to, byte[] bytes) {
        to.post(node -> node.receive(node.decode(ByteBuffer.wrap(bytes)), bytes.length));
    }

    private static final class Cut {
        final BiPredicate<Machine, Machine> links;
        final boolean deliverLater;
        final List<Runnable> held = new ArrayList<>();

        Cut(BiPredicate<Machine, Machine> links, boolean deliverLater) {
            this.links = links;
            this.deliverLater = deliverLater;
        }
    }
}
