package dev.ringway.proxy.memcached;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.OwnKeys;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A hint on memcached. The value lies under its own key, as twemproxy would put it. A second item holds the stamp, and
 * the key is appended to one of a few lists. A hint that has been handed back stays, with a minus before its stamp,
 * until the lists go. That shows other proxies that it was not evicted.
 */
record Hint(Item item) {
    static final int LISTS = 64;

    static Hint of(byte[] reply) {
        return new Hint(Item.of(reply));
    }

    /** Returns the name of the item that holds the stamp. */
    static String name(String owner, String key) {
        return OwnKeys.HINT + digest(owner + " " + key);
    }

    /** Returns the name of an item that exists while any list does. */
    static String flag(String owner) {
        return OwnKeys.HINTS + digest(owner);
    }

    static String list(String owner, int number) {
        return flag(owner) + ":" + number;
    }

    static String listed(String key) {
        return Base64.getEncoder().encodeToString(Bytes.of(key)) + " ";
    }

    static List<String> keysOf(Item list) {
        return Stream.of(list.data().split(" "))
                .filter(word -> !word.isEmpty())
                .distinct()
                .map(word -> new Bytes().add(Base64.getDecoder().decode(word)).toString())
                .toList();
    }

    // A key leaves no room for a prefix.
    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(Bytes.of(text)).toString();
    }

    /** Returns 0 if there is none. */
    long stamp() {
        return item.data().matches("-?\\d{1,18}") ? Math.abs(Long.parseLong(item.data())) : 0;
    }

    boolean isHandedBack() {
        return item.data().startsWith("-");
    }

    boolean isOpenSince(long oldest) {
        return item.exists() && !isHandedBack() && stamp() >= oldest;
    }
}
