package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.Handoff;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Hands one memcached's hints back to another, by compare-and-set, so that writers and other proxies may go on. */
final class MemcachedDelivery {
    private static final int KEYS_AT_ONCE = 50;

    /** What has been read of a key. Without the meta commands, which give an item's life, there is only the hint. */
    private record Found(String key, Item atOwner, Item value, Hint hint) {}

    private static final Item NONE = new Item("EN", "");

    private final Delivery delivery;
    private final Control standIn;
    private final Control owner;
    private final boolean copies;
    private long oldest;

    MemcachedDelivery(Delivery delivery) {
        this.delivery = delivery;
        standIn = delivery.standIn;
        owner = delivery.owner;
        copies = standIn.identity().modern() && owner.identity().modern();
    }

    void run() throws IOException {
        long unattended = Handoff.stamp() - TimeUnit.SECONDS.toMicros(HintStore.UNATTENDED.toSeconds());
        long servedEarly = Hint.of(owner.call(Item.gets(OwnKeys.WRITTEN))).stamp();
        oldest = Math.max(delivery.attended ? delivery.trustedSince : unattended, servedEarly);
        for (int number = 0; number < Hint.LISTS; number++) {
            List<String> keys = Hint.keysOf(Item.of(standIn.call(Item.gets(Hint.list(delivery.name, number)))));
            for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
                handBack(find(keys.subList(from, Math.min(keys.size(), from + KEYS_AT_ONCE))));
            }
        }
    }

    // In this order: a slower proxy cannot store an older value, nor take one that has been handed back for deleted.
    private List<Found> find(List<String> keys) throws IOException {
        List<Item> atOwner = meta(owner, keys, " c");
        List<Item> values = meta(standIn, keys, " c f t v");
        List<byte[]> hints = each(standIn, keys, key -> Item.gets(hintOf(key)));
        List<Found> open = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Hint hint = Hint.of(hints.get(i));
            if (hint.isHandedBack()) {
                delivery.handed(keys.get(i), hint.stamp());
            } else {
                open.add(new Found(keys.get(i), atOwner.get(i), values.get(i), hint));
            }
        }
        return open;
    }

    private void handBack(List<Found> open) throws IOException {
        List<byte[]> copied = each(owner, open, this::copy);
        List<Found> done = new ArrayList<>();
        for (int i = 0; i < open.size(); i++) {
            Found found = open.get(i);
            if (isWhole(found) && !Item.isStored(copied.get(i))) {
                yieldOrDelete(found);
            }
            if (found.hint.item().exists()) {
                done.add(found);
            }
        }
        List<byte[]> closed =
                each(standIn, done, found -> found.hint.item().replace(hintOf(found.key), 0, "-" + found.hint.stamp()));
        List<Found> spent = new ArrayList<>();
        for (int i = 0; i < done.size(); i++) {
            delivery.handed(done.get(i).key, done.get(i).hint.stamp());
            if (Item.isStored(closed.get(i)) && (done.get(i).value.exists() || !copies)) {
                spent.add(done.get(i));
            }
        }
        removeValues(spent);
    }

    private boolean isWhole(Found found) {
        return found.value.exists() && !found.value.flag('t').equals("0") && found.hint.isOpenSince(oldest);
    }

    private byte[] copy(Found found) {
        if (!isWhole(found)) {
            return Item.delete(found.key);
        }
        Item value = found.value;
        long life = Math.max(0, Long.parseLong(value.flag('t')));
        long expiry = life > Item.LONGEST_RELATIVE_SECONDS ? System.currentTimeMillis() / 1000 + life : life;
        String flags = " " + value.data().length() + " F" + value.flag('f') + " T" + expiry
                + (found.atOwner.exists() ? found.atOwner.unchanged() : " ME");
        return new Bytes()
                .add(Item.meta("ms", found.key, flags))
                .add(value.data())
                .endLine()
                .toArray();
    }

    // The owner has no room for it, or another proxy has just stored it or some other value.
    private void yieldOrDelete(Found found) throws IOException {
        Item now = Item.of(owner.call(Item.meta("mg", found.key, " v")));
        if (!now.exists() || !now.data().equals(found.value.data())) {
            owner.call(Item.delete(found.key));
        }
    }

    private void removeValues(List<Found> spent) throws IOException {
        List<byte[]> removed = each(
                standIn,
                spent,
                found -> copies ? Item.meta("md", found.key, found.value.unchanged()) : Item.delete(found.key));
        for (int i = 0; i < spent.size(); i++) {
            // A write has built on it meanwhile.
            if (Item.of(removed.get(i)).head().startsWith("EX")) {
                standIn.call(Item.store("set", hintOf(spent.get(i).key), Long.toString(Handoff.stamp())));
            }
        }
    }

    private String hintOf(String key) {
        return Hint.name(delivery.name, key);
    }

    private List<Item> meta(Control server, List<String> keys, String flags) throws IOException {
        return copies
                ? each(server, keys, key -> Item.meta("mg", key, flags)).stream()
                        .map(Item::of)
                        .toList()
                : keys.stream().map(key -> NONE).toList();
    }

    private static <T> List<byte[]> each(Control server, List<T> items, Function<T, byte[]> request)
            throws IOException {
        return server.callAll(items.stream().map(request).toList());
    }
}
