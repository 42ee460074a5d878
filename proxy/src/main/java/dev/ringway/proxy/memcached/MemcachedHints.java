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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hinted handoff on memcached. Wherever a {@link Hint} is in doubt the key is deleted, as a miss is always true. */
final class MemcachedHints implements HintStore {
    @Override
    public boolean visitsSeveralKeys() {
        return false;
    }

    // A value is written before its hint and read after it, so no older value of that name passes for the hint's.
    @Override
    public void send(Link standIn, Visit visit, Outcome outcome) {
        String key = visit.keys().keySet().iterator().next();
        boolean replaces = visit.keys().get(key) == Use.REPLACE;
        String name = Hint.name(visit.owner(), key);
        long stamp = Math.max(Handoff.stamp(), visit.trustedSince());
        Bytes frame = new Bytes()
                .add(Item.gets(name))
                .add(visit.frame().array(), 0, visit.frame().size())
                .add(replaces ? Item.store("set", name, Long.toString(stamp)) : Item.gets(name));
        standIn.sendAll(frame, 3, outcome::failed, replies -> {
            Hint before = Hint.of(replies.get(0));
            Runnable answer = () -> outcome.answered(replies.get(1), replaces ? stamp : before.stamp());
            if (!replaces && !before.isOpenSince(visit.trustedSince())) {
                outcome.refused(BUILDS_ON_UNKNOWN);
            } else if (replaces
                    ? !Item.isStored(replies.get(2))
                    : !Hint.of(replies.get(2)).isOpenSince(0)) {
                outcome.failed("a stand-in could not keep its hint");
            } else if (before.item().exists()) {
                answer.run();
            } else if (standIn.isUsable()) {
                enlist(standIn, visit.owner(), key, outcome, answer);
            } else {
                outcome.failed("a stand-in has gone down");
            }
        });
    }

    private static void enlist(Link standIn, String owner, String key, Outcome outcome, Runnable listed) {
        String list = Hint.list(owner, Math.floorMod(key.hashCode(), Hint.LISTS));
        Bytes frame = new Bytes()
                .add(Item.store("set", Hint.flag(owner), ""))
                .add(Item.store("add", list, ""))
                .add(Item.store("append", list, Hint.listed(key)));
        standIn.sendAll(frame, 3, outcome::failed, replies -> {
            if (Item.isStored(replies.get(0)) && Item.isStored(replies.get(2))) {
                listed.run();
                return;
            }
            if (standIn.isUsable()) {
                standIn.send(Call.IGNORED, Item.delete(Hint.name(owner, key)));
            }
            outcome.refused(FULL);
        });
    }

    @Override
    public byte[] askForHints(String owner) {
        return Item.gets(Hint.flag(owner));
    }

    @Override
    public boolean hasHints(byte[] reply) {
        return Item.of(reply).exists();
    }

    @Override
    public void deliver(Delivery delivery) throws IOException {
        new MemcachedDelivery(delivery).run();
    }

    @Override
    public void erase(Control owner, Map<String, Long> stamps) throws IOException {
        owner.delete(stamps.keySet().stream().map(Bytes::of).toList(), null);
    }

    @Override
    public byte[] earlyMark() {
        return Item.store("set", OwnKeys.WRITTEN, Long.toString(Handoff.stamp()));
    }

    @Override
    public byte @Nullable [] beforeEarlyWrite(byte[] key) {
        return null;
    }

    @Override
    public void tidyStandIn(Control standIn, String owner) throws IOException {
        for (int number = 0; number < Hint.LISTS; number++) {
            String list = Hint.list(owner, number);
            standIn.callAll(Hint.keysOf(Item.of(standIn.call(Item.gets(list)))).stream()
                    .map(key -> Item.delete(Hint.name(owner, key)))
                    .toList());
            standIn.call(Item.delete(list));
        }
        standIn.call(Item.delete(Hint.flag(owner)));
    }

    @Override
    public void tidyOwner(Control owner, boolean remember) throws IOException {
        owner.call(Item.delete(OwnKeys.WRITTEN));
    }
}
