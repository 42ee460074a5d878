package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.Handoff;
import dev.ringway.proxy.server.HintStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Copies one memcached's hinted keys to another, by compare-and-set, so that other proxies may do the same. */
final class MemcachedDelivery {
    private static final int KEYS_AT_ONCE = 100;
    private static final int MOST_TRIES = 3;

    private final Delivery delivery;
    private final Control standIn;
    private final Control owner;
    private final String name;
    private final Outage outage;
    private final boolean copies;

    MemcachedDelivery(Delivery delivery) throws IOException {
        this.delivery = delivery;
        standIn = delivery.standIn;
        owner = delivery.owner;
        name = Outage.name(delivery.whose);
        outage = Outage.of(standIn.call(Item.gets(name)));
        long unattended = Handoff.stamp() - TimeUnit.SECONDS.toMicros(HintStore.UNATTENDED.toSeconds());
        long servedEarly = Item.of(owner.call(Item.gets(MemcachedHints.earlyMarkOf(delivery.standInName))))
                .number(0);
        // Only the meta commands give an item's life.
        copies = standIn.identity().modern()
                && owner.identity().modern()
                && outage.beganSince(Math.max(servedEarly, delivery.known.trustedSince()))
                && (delivery.known.attended() || outage.beganSince(unattended));
    }

    /** Returns the outage if this pass has ended it. */
    Optional<Outage> run() throws IOException {
        boolean open = outage.item().exists();
        for (int list = 0; open && list < Outage.LISTS && delivery.known.whole(); list++) {
            open = handBack(outage.keysOf(standIn, delivery.whose, list));
        }
        if (!open || !handBack(delivery.unhanded()) || !delivery.known.last()) {
            return Optional.empty();
        }
        standIn.call(Item.delete(name));
        return Optional.of(outage);
    }

    /** Returns false if the outage is over, as another proxy has done it all. */
    private boolean handBack(List<String> all) throws IOException {
        for (int from = 0; from < all.size(); from += KEYS_AT_ONCE) {
            List<String> batch = all.subList(from, Math.min(all.size(), from + KEYS_AT_ONCE));
            List<String> left = batch;
            for (int tries = 0; copies && tries < MOST_TRIES && !left.isEmpty(); tries++) {
                // In this order, a slower proxy cannot store over what a client has written since.
                List<Item> old = meta(owner, left, " c");
                List<Item> values = meta(standIn, left, " c f t v");
                if (!Outage.of(standIn.call(Item.gets(name))).equals(outage)) {
                    return false;
                }
                left = copy(left, old, values);
            }
            owner.delete(left.stream().map(Bytes::of).toList(), null);
            batch.forEach(key -> delivery.handed(key, Long.MAX_VALUE));
        }
        return true;
    }

    /** Returns the keys that the owner has not taken, as it had no room or another proxy came between. */
    private List<String> copy(List<String> keys, List<Item> old, List<Item> values) throws IOException {
        List<byte[]> requests = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            requests.add(
                    isWhole(values.get(i)) ? store(keys.get(i), old.get(i), values.get(i)) : Item.delete(keys.get(i)));
        }
        List<byte[]> replies = owner.callAll(requests);
        List<String> left = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            if (isWhole(values.get(i)) && !Item.isStored(replies.get(i))) {
                left.add(keys.get(i));
            }
        }
        return left;
    }

    private boolean isWhole(Item value) {
        return outage.covers(value) && !value.flag('t').equals("0");
    }

    private static byte[] store(String key, Item old, Item value) {
        long life = Math.max(0, Long.parseLong(value.flag('t')));
        long expiry = life > Item.LONGEST_RELATIVE_SECONDS ? System.currentTimeMillis() / 1000 + life : life;
        String condition = !old.exists() ? " ME" : old.version() == 0 ? "" : " C" + old.flag('c');
        return new Bytes()
                .add(Item.meta(
                        "ms", key, " " + value.data().length() + " F" + value.flag('f') + " T" + expiry + condition))
                .add(value.data())
                .endLine()
                .toArray();
    }

    private static List<Item> meta(Control server, List<String> keys, String flags) throws IOException {
        return server
                .callAll(keys.stream().map(key -> Item.meta("mg", key, flags)).toList())
                .stream()
                .map(Item::of)
                .toList();
    }
}
