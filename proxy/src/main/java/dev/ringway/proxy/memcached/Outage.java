package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.HintStore.Owner;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The item with which a memcached stand-in's hints begin. It holds the time of the first, and the number of
 * its lists. Values lie under their own
 * keys, as twemproxy would put them, and count only if their version shows that they were stored after this item. So
 * deleting it ends them all at once. Each written key is also appended to one of a few lists.
 */
record Outage(Item item) {
    static final int LISTS = 64;

    static Outage of(byte[] reply) {
        return new Outage(Item.of(reply));
    }

    static String name(Owner owner) {
        return OwnKeys.HINTS + digest(owner.address());
    }

    /** Returns a text that may be part of a key, however long or odd the given one is. */
    static String digest(String text) {
        return UUID.nameUUIDFromBytes(Bytes.of(text)).toString();
    }

    /** Returns the content of a new one. */
    static String beginning(long stamp) {
        return stamp + " " + stamp;
    }

    /** Returns the request that ends the values so far, and keeps their keys listed. */
    byte[] beginAgain(Owner owner, long stamp) {
        return item.replace(name(owner), 0, item.exists() ? stamp + " " + item.number(1) : beginning(stamp));
    }

    String list(Owner owner, int number) {
        return name(owner) + ":" + item.number(1) + ":" + number;
    }

    static String listed(String key) {
        return Base64.getEncoder().encodeToString(Bytes.of(key)) + " ";
    }

    List<String> keysOf(Control standIn, Owner owner, int list) throws IOException {
        return Stream.of(Item.of(standIn.call(Item.gets(list(owner, list))))
                        .data()
                        .split(" "))
                .filter(word -> !word.isEmpty())
                .distinct()
                .map(word -> new Bytes().add(Base64.getDecoder().decode(word)).toString())
                .toList();
    }

    boolean beganSince(long stamp) {
        return item.exists() && item.number(0) >= stamp;
    }

    // A server that runs without compare-and-set gives every item the version 0.
    boolean covers(Item value) {
        return item.exists() && value.exists() && Long.compareUnsigned(value.version(), item.version()) >= 0;
    }
}
