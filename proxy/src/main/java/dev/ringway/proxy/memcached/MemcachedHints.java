package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.Handoff;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Hinted handoff on memcached, by {@link Outage}. Wherever a hint is in doubt the key is deleted, as a miss is true. */
final class MemcachedHints implements HintStore {
    private record Ended(Owner owner, String standIn, Outage outage) {}

    // Those whose lists and values are still to be removed.
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();

    static String earlyMarkOf(String standIn) {
        return OwnKeys.WRITTEN + ":" + Outage.digest(standIn);
    }

    @Override
    public Optional<String> objection(Control standIn) {
        return Optional.empty();
    }

    @Override
    public boolean visitsSeveralKeys() {
        return false;
    }

    @Override
    public void send(Link standIn, Visit visit, Outcome outcome) {
        String key = visit.keys().keySet().iterator().next();
        Use use = visit.keys().get(key);
        // With no transactions a write cannot be taken back, so only the proxy's memory can allow this one.
        if (use == Use.CHANGE && visit.memory() != Memory.WRITTEN && visit.memory() != Memory.BEING_WRITTEN) {
            standIn.loop().execute(() -> outcome.refused(BUILDS_ON_UNKNOWN, true));
            return;
        }
        String name = Outage.name(visit.owner());
        long stamp = Math.max(Handoff.stamp(), visit.trustedSince());
        Bytes frame = new Bytes()
                .add(use == Use.READ ? Item.gets(name) : Item.store("add", name, Outage.beginning(stamp)))
                .add(Item.gets(name))
                .add(Item.version(key))
                .add(visit.frame().array(), 0, visit.frame().size());
        standIn.sendAll(frame, 4, outcome::failed, replies -> {
            Outage outage = Outage.of(replies.get(1));
            boolean current = outage.beganSince(visit.trustedSince());
            boolean hinted = current && outage.covers(Item.of(replies.get(2)));
            byte[] reply = replies.get(3);
            if (use == Use.READ && !hinted) {
                outcome.refused(BUILDS_ON_UNKNOWN, true);
            } else if (use == Use.READ || Bytes.startsWith(reply, 0, reply.length, "CLIENT_ERROR")) {
                outcome.answered(reply, 0);
            } else if (!standIn.isUsable()) {
                outcome.failed("a stand-in has gone down");
            } else if (!current) {
                standIn.send(Call.IGNORED, outage.beginAgain(visit.owner(), stamp));
                outcome.failed("a stand-in had hints of an earlier outage");
            } else if (visit.memory() == Memory.WRITTEN || (visit.memory() == Memory.UNKNOWN && hinted)) {
                outcome.answered(reply, stamp);
            } else {
                enlist(standIn, visit, outage, key, outcome, () -> outcome.answered(reply, stamp));
            }
        });
    }

    private static void enlist(Link standIn, Visit visit, Outage outage, String key, Outcome outcome, Runnable listed) {
        String list = outage.list(visit.owner(), Math.floorMod(key.hashCode(), Outage.LISTS));
        Bytes frame = new Bytes().add(Item.store("add", list, "")).add(Item.store("append", list, Outage.listed(key)));
        standIn.sendAll(frame, 2, outcome::failed, replies -> {
            // A full memcached may find no room for a list, and the proxy's memory will do.
            if (Item.isStored(replies.get(1)) || visit.memory() != Memory.UNKNOWN) {
                listed.run();
                return;
            }
            if (standIn.isUsable()) {
                standIn.send(Call.IGNORED, Item.delete(key));
            }
            outcome.failed(visit.owner().name() + " is ejected, and " + FULL);
        });
    }

    @Override
    public byte[] askForHints(Owner owner) {
        return Item.gets(Outage.name(owner));
    }

    @Override
    public boolean hasHints(byte[] reply) {
        return Item.of(reply).exists();
    }

    @Override
    public byte[] attend(Owner owner) {
        return askForHints(owner); // So that it is not evicted.
    }

    @Override
    public void deliver(Delivery delivery) throws IOException {
        new MemcachedDelivery(delivery)
                .run()
                .ifPresent(outage -> ended.add(new Ended(delivery.whose, delivery.standInName, outage)));
    }

    @Override
    public Map<String, Long> lastHanded(Control owner) {
        return Map.of();
    }

    @Override
    public void erase(Control owner, String standIn, Map<String, Long> stamps, boolean lost) throws IOException {
        owner.delete(stamps.keySet().stream().map(Bytes::of).toList(), null);
    }

    @Override
    public byte[] earlyMark(String standIn) {
        return Item.store("set", earlyMarkOf(standIn), Long.toString(Handoff.stamp()));
    }

    @Override
    public byte @Nullable [] earlyWrite(String standIn, byte[] key, boolean replaces, boolean forced) {
        return null;
    }

    @Override
    public boolean tidyStandIn(Delivery delivery, long lastHanded) throws IOException {
        for (Ended each : List.copyOf(ended)) {
            if (each.owner.address().equals(delivery.whose.address()) && each.standIn.equals(delivery.standInName)) {
                remove(delivery.standIn, each);
                ended.remove(each);
            }
        }
        return false;
    }

    private void remove(Control standIn, Ended over) throws IOException {
        for (int list = 0; list < Outage.LISTS; list++) {
            // In an outage that has begun since, they may be new values.
            if (!hasHints(standIn.call(askForHints(over.owner)))) {
                List<String> keys = over.outage.keysOf(standIn, over.owner, list);
                standIn.delete(keys.stream().map(Bytes::of).toList(), null);
            }
            standIn.call(Item.delete(over.outage.list(over.owner, list)));
        }
    }

    @Override
    public void tidyOwner(Control owner, List<String> standIns, boolean remember) throws IOException {
        owner.callAll(
                standIns.stream().map(name -> Item.delete(earlyMarkOf(name))).toList());
    }
}
